"""What the fits learn from and the benchmarks measure on: recordings, written games and simulated tables."""
