"""Learning with a declared model: its rules in the chart, its M-step, and the way to and from the built-in tables."""
