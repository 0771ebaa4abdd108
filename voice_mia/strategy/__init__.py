"""How a computer player decides, from what its seat may know. No I/O, and no randomness of its own."""
