"""The conversation: takes what was understood and the time, gives back what to say. No I/O, no language."""
