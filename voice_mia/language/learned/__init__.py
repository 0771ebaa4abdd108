"""Reads the players' own words: a fitted model judges what they are for, and rules find what they hold."""
