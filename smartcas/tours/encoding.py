"""From a request to the problem that methods solve, and from their tours back."""

import math
from dataclasses import dataclass

import numpy as np

from smartcas.tours.arrays import NO_PAIRS, Flags, Floats, Ints, Numbers
from smartcas.tours.distances import Edges, Matrix, Points
from smartcas.tours.problem import FIXED, MISSING, RANGE, Problem, Units
from smartcas.tours.request import Request

_FINEST_GRAIN = 1 << 20  # integer weights keep this many subdivisions, for multipliers and duals
_FRACTION_STEPS = 1 << 44  # fractional weights are rounded to this many steps
_ALWAYS_MATRIX = 100  # up to this many places a matrix is quicker than points or a list of edges
_MATRIX_DENSITY = 0.25  # above this a matrix is no larger than a list of edges
_NEVER_SORTED = 12  # up to this many points, repeated ones trouble no method


@dataclass(frozen=True, eq=False)
class Encoding:
    """A problem, with the way back to the request.

    Place p of the problem stands for `members[starts[p] : starts[p + 1]]` of the request, or for
    p itself when there are no members.
    """

    request: Request
    problem: Problem
    members: Ints | None = None
    starts: Ints | None = None

    def decode(self, order: Ints) -> Ints:
        """Return a tour of the problem as positions in the request, from its proper start."""
        request, problem = self.request, self.problem
        if problem.has_hub:
            hub = int(order.argmax())
            order = np.concatenate((order[hub + 1 :], order[:hub]))
        if self.members is not None and self.starts is not None:
            counts = np.diff(self.starts)[order]
            shifts = self.starts[order] - (np.cumsum(counts) - counts)
            order = self.members[np.repeat(shifts, counts) + np.arange(len(self.members))]
        if request.cycle:
            first = int((order == (request.start or 0)).argmax())
            order = np.concatenate((order[first:], order[:first]))
            if not problem.directed and order[1] > order[-1]:
                order[1:] = order[:0:-1].copy()
            return order
        if request.start is not None:
            backward = order[0] != request.start
        elif request.end is not None:
            backward = order[-1] != request.end
        else:
            backward = not problem.directed and order[0] > order[-1]
        return order[::-1] if backward else order


def encode(request: Request, heaviest: float = math.inf) -> Encoding:
    """Turn a request for two places or more into a problem, without edges above `heaviest`."""
    distances = request.places.distances
    fixed = _fixed_edges(request)
    if isinstance(distances, Points):
        return _encode_points(request, distances, fixed)
    if isinstance(distances, Matrix):
        present = distances.values < np.inf if heaviest == np.inf else distances.values <= heaviest
        np.fill_diagonal(present, False)
        weights = distances.values[present]
    else:
        present = distances.values <= heaviest
        weights = distances.values[present]
    size = distances.size + (not request.cycle)
    units = _units_of_weights(weights, size)
    costs = units.costs(weights)
    if isinstance(distances, Matrix):
        source: Ints | Edges = _matrix(present, costs, size)
    elif size <= _ALWAYS_MATRIX or len(costs) > _MATRIX_DENSITY * size * size:
        source = _matrix((distances.tails[present], distances.heads[present]), costs, size)
    else:
        tails, heads = distances.tails[present], distances.heads[present]
        source = Edges(distances.size, tails, heads, costs, distances.directed)
    source = _constrain(source, distances.size, size, fixed, distances.directed)
    arc_count = len(costs) + 2 * distances.size * (not request.cycle)
    problem = Problem(size, distances.directed, source, units, fixed, not request.cycle, arc_count)
    return Encoding(request, problem)


def _fixed_edges(request: Request) -> Ints:
    """Return the caller's fixed edges, and those that tie the ends of a path to the hub."""
    hub = len(request.places)
    pairs = [] if request.cycle else [(hub, request.start), (request.end, hub)]
    ties = np.array([pair for pair in pairs if None not in pair], np.int64).reshape(-1, 2)
    return np.concatenate((request.places.fixed, ties)) if len(ties) else request.places.fixed


def _units(least: float, span: float, size: int, factor: int) -> Units:
    """Choose units. `factor` divides every weight above the least, or is 0 for fractions."""
    if not math.isfinite(span * size):
        raise ValueError("the distances are too large: their sum overflows a float")
    if factor and (steps := int(span) // factor) * size <= RANGE:
        room = max(1, min(_FRACTION_STEPS, RANGE // size) // max(1, steps))
        grain = min(_FINEST_GRAIN, 1 << room.bit_length() - 1)
        return Units(least, grain / factor, grain, steps * grain)
    if span == 0:
        return Units(least, 1.0, 1, 0)
    dearest = min(_FRACTION_STEPS, RANGE // size - 1)
    return Units(least, min(dearest / span, np.finfo(float).max), 0, dearest + 1)


def _units_of_weights(weights: Numbers, size: int) -> Units:
    if not len(weights):
        return _units(0, 0, size, 1)
    least, most = weights.min().item(), weights.max().item()
    if weights.dtype.kind == "f":
        exact = max(-least, most) < 2**52 and least.is_integer() and most.is_integer()
        if not (exact and (np.floor(weights) == weights).all()):
            return _units(least, most - least, size, 0)
    factor = 1
    if weights.dtype.kind == "i" and most - least <= RANGE:
        factor = math.gcd(most - least, *(weight - least for weight in weights[:8].tolist()))
        factor = int(np.gcd.reduce(weights - least)) if 1 < factor < 2**40 else 1
    return _units(least, most - least, size, factor if factor < 2**40 else 1)


def _matrix(present: Flags | tuple[Ints, Ints], costs: Ints, size: int) -> Ints:
    matrix = np.full((size, size), MISSING)
    (matrix if isinstance(present, tuple) else matrix[: len(present), : len(present)])[present] = (
        costs
    )
    return matrix


def _constrain(
    source: Ints | Edges, hub: int, size: int, fixed: Ints, directed: bool
) -> Ints | Edges:
    """Join the hub, if there is one, to every place, and mark the fixed edges that exist."""
    if size == hub and not len(fixed):
        return source
    tails, heads = (fixed if directed else np.concatenate((fixed, fixed[:, ::-1]))).T
    if isinstance(source, np.ndarray):
        source[hub:, :hub] = source[:hub, hub:] = 0
        source[tails, heads] = np.where(source[tails, heads] == MISSING, MISSING, FIXED)
        return source
    spokes = np.arange(hub if size > hub else 0)
    hubs = np.full_like(spokes, hub)
    all_tails = np.concatenate((source.tails, spokes, hubs))
    all_heads = np.concatenate((source.heads, hubs, spokes))
    costs = np.concatenate((source.values, np.zeros(2 * len(spokes), np.int64)))
    costs[np.isin(all_tails * size + all_heads, tails * size + heads)] = FIXED
    arcs = Edges.of(size, all_tails, all_heads, costs, False)
    return Edges(size, arcs.tails, arcs.heads, arcs.values, directed)


def _encode_points(request: Request, points: Points, fixed: Ints) -> Encoding:
    """Number the points so that near ones are near in memory, and merge repeated ones."""
    members = starts = None
    diameter, integral = points.diameter, points.integral
    if not math.isfinite(diameter * points.size):
        raise ValueError("the coordinates are too large: their distances overflow a float")
    if points.size > _NEVER_SORTED:
        members = _strip_order(points.vectors)
        vectors = points.vectors[members]
        distinct = np.ones(points.size + 1, np.bool_)
        if points.metric.triangular:  # then no tour gains by coming back to a point
            distinct[1:-1] = (vectors[1:] != vectors[:-1]).any(axis=1)
        distinct[:4] = True  # leaves enough places for a cycle
        if len(fixed):
            rank = np.append(members.argsort(), points.size)[fixed]
            distinct[rank] = distinct[np.minimum(rank + 1, points.size)] = True
            fixed = (np.cumsum(distinct) - 1)[rank]
        starts = np.flatnonzero(distinct)
        points = Points(vectors[starts[:-1]], points.metric)
    size = points.size + (not request.cycle)
    units = _units(0, diameter, size, int(integral))
    shape = (units, fixed if len(fixed) else NO_PAIRS, not request.cycle, size * (size - 1))
    problem = Problem(size, False, points, *shape)
    if size <= _ALWAYS_MATRIX:
        problem = Problem(size, False, problem.matrix(), *shape)
    return Encoding(request, problem, members, starts)


def _strip_order(vectors: Floats) -> Ints:
    """Return the points strip by strip, up one and down the next. Equal points end up adjacent."""
    spans = np.ptp(vectors, axis=0)
    across, along = spans.argsort()[[-1, -min(2, len(spans))]]
    x, y = ((vectors[:, k] - vectors[:, k].min()) / (spans[k] or 1.0) for k in (across, along))
    strip = (x * math.sqrt(len(vectors) / 3)).astype(np.int64)
    height = np.where(strip & (along != across), 1 - y, y)
    tiebreak = (vectors - vectors[0]) @ np.sin(np.arange(1, len(spans) + 1)) / (spans.sum() or 1.0)
    order: Ints = (2 * strip + height + 1e-6 * tiebreak).argsort()
    return order
