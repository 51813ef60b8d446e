"""The numba kernels of the modular method."""
