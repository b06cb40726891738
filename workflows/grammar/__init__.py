"""Grammar induction as stages, networks and tasks."""
