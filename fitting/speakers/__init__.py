"""Fits how voices are told apart."""
