"""Measurements. `script/benchmark NAME` runs one, and docs/performance.md has the results."""
