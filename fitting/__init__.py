"""Fits every weight that the product carries. It is for development only: run script/fit."""

import voice_mia  # noqa: F401  (one thread, so that every run adds its numbers in the same order)
