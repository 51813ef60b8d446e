"""Seeing a choice without running it."""

import sys
from collections.abc import Callable
from typing import Any

from smartcas.selection import Choice


def explain(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Choice:
    """Return how a call would be solved: the method, who chose it, and what was ruled out.

    Where a call splits into several problems, this is the choice for the heaviest.

    >>> from smartcas import resultant
    >>> from sympy.abc import x, y
    >>> print(explain(resultant, x**2 + y, x - 1, x))
    subresultant (decided by: shortcut)
      too small to repay a choice
    """
    home = getattr(function, "__module__", None) or ""
    name = f"explain_{getattr(function, '__name__', '')}"
    if not home.startswith("smartcas.") or not hasattr(sys.modules[home], name):
        raise TypeError(f"{function!r} is not a smartcas function that chooses among methods")
    choice: Choice = getattr(sys.modules[home], name)(*args, **kwargs)
    return choice
