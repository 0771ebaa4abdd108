"""The rules of Mia: a function from state and move to state and events. No I/O and no language."""
