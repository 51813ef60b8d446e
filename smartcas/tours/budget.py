"""What a method may spend, and where it reports how far it has come."""

import math
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, TypeVar

_T = TypeVar("_T")

_QUIET_SECONDS = 2.0
_POLL_SECONDS = 0.05


class Progress:
    """One line on standard error. With `shown=None` it appears on a terminal, in a long solve."""

    def __init__(self, shown: bool | None = False) -> None:
        self.method = ""
        self._began = perf_counter()
        self._next = math.inf
        if shown or (shown is None and sys.stderr is not None and sys.stderr.isatty()):
            self._next = self._began + (0.0 if shown else _QUIET_SECONDS)
        self._bar: Any = None
        self._status = ""

    def show(self, status: str = "") -> None:
        """Refresh the line, with a new status if there is one."""
        self._status = status or self._status
        if (now := perf_counter()) < self._next:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(bar_format="{desc}", leave=False)
        self._next = now + 2 * _POLL_SECONDS
        line = f"shortest_tour: {self.method}, {now - self._began:.0f} s"
        self._bar.set_description_str(f"{line}, {self._status}" if self._status else line)

    def close(self) -> None:
        """Clear the line."""
        if self._bar is not None:
            self._bar.close()


@dataclass(frozen=True)
class Budget:
    """The limits of one run of a method.

    Attributes:
        seed: Seeds every random choice.
        deadline: The value of `perf_counter` at which to stop.
        effort: Stops an exact method after about this many seconds' work. The work is counted,
            not timed, so that the result is repeatable.
        progress: Where to report.
    """

    seed: int = 0
    deadline: float = math.inf
    effort: float = math.inf
    progress: Progress = field(default_factory=Progress)

    @property
    def remaining(self) -> float:
        """The seconds left."""
        return max(0.0, self.deadline - perf_counter())

    def running(self, status: str = "") -> bool:
        """Report progress, and say whether there is time left."""
        self.progress.show(status)
        return perf_counter() < self.deadline

    def part(self, share: float) -> "Budget":
        """Return a budget with this share of the time that is left."""
        if self.deadline == math.inf:
            return self
        return replace(self, deadline=self.deadline - (1 - share) * self.remaining)

    def stages(self, count: int) -> Iterator[float]:
        """Yield how far on a schedule is, from 0 to 1. It is hurried if time would run out."""
        began, seconds = perf_counter(), self.remaining
        for stage in range(count):
            if not self.running():
                return
            yield min(1.0, max(stage / count, (perf_counter() - began) / seconds))

    def slices(self, total: int, step: int) -> Iterator[tuple[int, int]]:
        """Cut a range into pieces, since kernels see neither the clock nor Ctrl-C.

        The first piece is always given, and the others while there is time.
        """
        step = max(1, step)
        for first in range(0, total, step):
            yield first, min(total, first + step)
            if first + step < total and not self.running(f"{(first + step) / total:.0%} of a pass"):
                return

    def supervise(self, work: Callable[[], _T], stop: Callable[[], object]) -> _T:
        """Run a solver that would swallow Ctrl-C in a thread, and stop it on that or on time."""
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            try:
                while not future.done() and self.running():
                    wait([future], min(_POLL_SECONDS, self.remaining))
            finally:
                while not future.done():
                    stop()
                    wait([future], _POLL_SECONDS / 10)
            return future.result()
