"""What the training code needs to know about one kind of problem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from random import Random
from typing import Any, Generic

from smartcas.selection import Method, Selector
from smartcas.selection.kinds import KINDS
from smartcas.selection.table import P

Json = Any


@dataclass(frozen=True)
class Kind(Generic[P]):
    """The generators, runner and referee of one kind of problem.

    Attributes:
        selector: Gives the method table, the features and the heuristic.
        families: Each draws a problem, as plain JSON data. Validation holds out whole families.
        load: Builds a fresh problem from its data. It is called, untimed, before every run.
        run: Runs a method on a problem. This is what is timed.
        summarise: Turns what `run` returned into a small JSON answer.
        disagreement: Says how the answers of the methods that finished conflict, or gives None.
        time_cap: The CPU seconds after which a run is killed.
        errors: Gives each finished method's relative error, for kinds that allow one.
        hopeless: An exact method is killed at this many times the best exact time so far.
    """

    selector: Selector[P]
    families: Mapping[str, Callable[[Random], Json]]
    load: Callable[[Json], P]
    run: Callable[[Method[P], P], Any]
    summarise: Callable[[Any], Json]
    disagreement: Callable[[Mapping[str, Json]], str | None]
    time_cap: float
    errors: Callable[[Mapping[str, Json]], Mapping[str, float]] | None = None
    hopeless: float = 12


def kind_module(name: str, part: str = "") -> Any:
    """Import the training package of a kind of problem, or one of its modules."""
    if name not in KINDS:
        raise ValueError(f"unknown kind {name!r}: choose from {', '.join(KINDS)}")
    return import_module(f"smartcas_training.{KINDS[name]}.{part}".rstrip("."))


def kind_named(name: str) -> Kind[Any]:
    """Return the description of a kind of problem."""
    kind: Kind[Any] = kind_module(name).KIND
    return kind
