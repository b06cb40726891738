"""What drafting reads, learns and stores."""
