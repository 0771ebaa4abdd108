"""The live room: the sound card, the loop that joins ear, referee and mouth, and the sound check."""
