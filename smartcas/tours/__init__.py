"""Shortest tours and paths through points, matrices and graphs."""
