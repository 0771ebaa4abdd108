"""Saved games and settings. docs/files.md describes the formats."""
