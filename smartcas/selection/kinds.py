"""The kinds of problem that have a model."""

from types import MappingProxyType

KINDS = MappingProxyType({"resultant": "resultants", "tour": "tours"})
"""The subpackage of each, in `smartcas` and in `smartcas_training`."""
