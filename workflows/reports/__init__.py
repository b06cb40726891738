"""Self-contained HTML reports and CSV tables, for every job."""
