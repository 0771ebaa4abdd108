"""Measurements. `script/benchmark NAME` runs one, and docs/results.md has the figures."""
