"""Fits the weights of the referee's clues, by playing the written games to it."""
