"""The record of a decision."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

DecidedBy = Literal["user", "shortcut", "model", "heuristic"]


@dataclass(slots=True)
class Choice:
    """Which method a call uses, and why.

    Attributes:
        method: The name of the method.
        decided_by: "user", "shortcut", "model" or "heuristic".
        costs: The predicted seconds of each admissible method, when a model decided.
        errors: The predicted relative error of each, for problems that allow one.
        ruled_out: The reason why each other method could not be used.
        note: Anything else that shaped the decision.

    >>> print(Choice("bezout", "model", {"bezout": 0.002}, ruled_out={"modular": "too sparse"}))
    bezout (decided by: model)
      bezout: predicted 0.002 s
      modular: ruled out, too sparse
    """

    method: str
    decided_by: DecidedBy
    costs: Mapping[str, float] = field(default_factory=dict)
    errors: Mapping[str, float] = field(default_factory=dict)
    ruled_out: Mapping[str, str] = field(default_factory=dict)
    note: str = ""

    def __str__(self) -> str:
        lines = [f"{self.method} (decided by: {self.decided_by})"]
        if self.note:
            lines.append(self.note)
        for name in sorted(self.costs, key=self.costs.__getitem__):
            error = f", error {self.errors[name]:.2%}" if name in self.errors else ""
            lines.append(f"{name}: predicted {self.costs[name]:.2g} s{error}")
        lines.extend(f"{name}: ruled out, {why}" for name, why in self.ruled_out.items())
        return "\n  ".join(lines)
