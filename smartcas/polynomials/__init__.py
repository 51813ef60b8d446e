"""Conversion between SymPy and python-flint, and the little that both sides share."""
