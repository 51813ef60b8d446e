"""Drop-in superfunctions for SymPy and networkx: several algorithms behind one call."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smartcas.explanation import explain as explain
    from smartcas.polynomials.factoring import factor as factor
    from smartcas.polynomials.factoring import factor_list as factor_list
    from smartcas.polynomials.limits import TooLargeError as TooLargeError
    from smartcas.resultants.api import discriminant as discriminant
    from smartcas.resultants.api import resultant as resultant
    from smartcas.resultants.api import subresultants as subresultants
    from smartcas.selection import Choice as Choice
    from smartcas.selection import ModelWarning as ModelWarning
    from smartcas.tours.api import networkx_method as networkx_method
    from smartcas.tours.api import shortest_tour as shortest_tour
    from smartcas.tours.readers.tsplib import read_tsplib as read_tsplib
    from smartcas.tours.tour import NoTourError as NoTourError
    from smartcas.tours.tour import Tour as Tour

_HOMES = {
    "Choice": "selection",
    "ModelWarning": "selection",
    "NoTourError": "tours.tour",
    "Tour": "tours.tour",
    "TooLargeError": "polynomials.limits",
    "discriminant": "resultants.api",
    "explain": "explanation",
    "factor": "polynomials.factoring",
    "factor_list": "polynomials.factoring",
    "networkx_method": "tours.api",
    "read_tsplib": "tours.readers.tsplib",
    "resultant": "resultants.api",
    "shortest_tour": "tours.api",
    "subresultants": "resultants.api",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import each public name on first use, so that `import smartcas` loads nothing heavy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'smartcas' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"smartcas.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
