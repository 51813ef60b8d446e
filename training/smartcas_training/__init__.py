"""Training of the selectors: generate problems, measure methods, fit, export."""
