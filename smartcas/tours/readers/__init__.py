"""Readers of files that describe tour problems."""
