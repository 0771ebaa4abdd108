"""Who is speaking: learnt from play, and kept in memory alone."""
