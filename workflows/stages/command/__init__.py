"""What surrounds the tasks in a command: its settings, its progress, and workers that join it."""
