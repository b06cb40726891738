"""Tours: descent makes a pool of them, and edge assembly crossover breeds it (Nagata and Kobayashi 2013)."""
