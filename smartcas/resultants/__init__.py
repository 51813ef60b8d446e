"""Resultants, discriminants and subresultant sequences."""
