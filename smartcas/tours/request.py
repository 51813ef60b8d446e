"""What the caller asked for, in the caller's own numbers."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from smartcas.tours.arrays import NO_PAIRS, Floats, Ints, successors
from smartcas.tours.distances import Distances, Points


@dataclass(frozen=True, eq=False)
class Places:
    """Named places and the distances between them. `read_tsplib` returns one.

    Attributes:
        labels: The name of each place.
        distances: The weights, by position in `labels`.
        fixed: Pairs of positions that every tour must join.
        coordinates: Where to draw each place as (x, y), if that is known.
        name: What a file calls the problem.
    """

    labels: Sequence[Hashable] = field(repr=False)
    distances: Distances = field(repr=False)
    fixed: Ints = field(default_factory=NO_PAIRS.copy, repr=False)
    coordinates: Floats | None = field(default=None, repr=False)
    name: str = ""

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {label: position for position, label in enumerate(self.labels)}

    def position(self, label: Hashable) -> int:
        """Return where a label is in `labels`."""
        if not isinstance(label, Hashable) or label not in self._positions:
            known = ", ".join(map(repr, self.labels[:3]))
            raise ValueError(f"{label!r} is not one of the places, which are {known}, ...")
        return self._positions[label]

    def length(self, order: Ints, cycle: bool = True) -> float:
        """Return the length of a tour or path of positions. Integer weights give an integer."""
        if len(order) < 2:
            return 0
        legs = len(order) if cycle else len(order) - 1
        weights = self.distances.between(order[:legs], successors(order)[:legs])
        if isinstance(self.distances, Points) and self.distances.integral:
            return sum(map(int, weights.tolist()))
        exact = weights.dtype.kind == "i"
        total: float = sum(weights.tolist()) if exact else math.fsum(weights.tolist())
        return total


@dataclass(frozen=True, eq=False)
class Request:
    """Places to visit once each, in a closed tour or in a path whose ends may be given."""

    places: Places
    cycle: bool = True
    start: int | None = None
    end: int | None = None
