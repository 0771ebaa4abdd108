"""Where a table is played. Each host only hands the table its inputs, and carries out the replies."""
