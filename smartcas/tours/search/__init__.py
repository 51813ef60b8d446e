"""The kernels that the heuristics and the exact methods share."""
