"""Timing the methods of one problem in a child process that can be killed."""

import os
import resource
import signal
import time
from contextlib import suppress
from functools import cache
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

from smartcas_training.kind import Json, Kind, kind_named
from smartcas_training.timings import Record, Run

MEMORY_BYTES = 8 << 30
_REPEAT_SECONDS, _REPEATS = 0.015, 4
_LEAST_CAP = 0.012


def _time(kind: Kind[Any], name: str, data: Json, cap: float) -> Run:
    """Return the best of a few runs. Past the cap, the timer's signal ends this process."""
    times: list[float] = []
    while len(times) < _REPEATS and sum(times) < _REPEAT_SECONDS:
        problem = kind.load(data)
        signal.setitimer(signal.ITIMER_PROF, cap)
        # A process timer makes the process clock coarse, so short runs use the wall clock.
        wall, cpu = time.perf_counter(), time.process_time()
        result = kind.run(kind.selector.methods[name], problem)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        signal.setitimer(signal.ITIMER_PROF, 0)
        times.append(wall if wall < _REPEAT_SECONDS else min(wall, cpu))
    return Run("ok", float(f"{min(times):.4g}"), kind.summarise(result))


def _serve(kind: Kind[Any], pipe: Connection, parents_end: Connection) -> None:
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(ValueError):  # the user's own limit is lower
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    with suppress(EOFError, ConnectionError):
        while True:
            name, data, cap = pipe.recv()
            try:
                pipe.send(_time(kind, name, data, cap))
            except MemoryError:
                pipe.send(Run("failed", cap))
            except Exception as error:
                pipe.send(f"{name} raised {error!r}")


class Worker:
    """Runs methods in a fork of this process, so that a replacement starts with warm kernels."""

    def __init__(self, kind: Kind[Any]) -> None:
        self.kind = kind
        for method in kind.selector.methods.values():
            _ = method.solve
        self._start()

    def _start(self) -> None:
        context = get_context("fork")
        self._pipe, childs_end = context.Pipe()
        arguments = (self.kind, childs_end, self._pipe)
        self._child = context.Process(target=_serve, args=arguments, daemon=True)
        self._child.start()
        childs_end.close()

    def close(self) -> None:
        """Kill the child."""
        self._child.kill()
        self._child.join()
        self._pipe.close()

    def run(self, name: str, data: Json, cap: float) -> Run:
        """Time one method. An exception in it is a fault of ours, and stops the training."""
        with suppress(EOFError, ConnectionError):
            self._pipe.send((name, data, cap))
            if self._pipe.poll(30 + 10 * cap):
                reply: Run | str = self._pipe.recv()
                if isinstance(reply, str):
                    raise RuntimeError(reply)
                return reply
        self.close()
        timed_out = self._child.exitcode == -signal.SIGPROF
        self._start()
        return Run("timeout" if timed_out else "failed", float(f"{cap:.4g}"))

    def complete(self, record: Record) -> Record:
        """Add the runs that a record lacks, the most promising method first."""
        selector = self.kind.selector
        problem = self.kind.load(record.problem)
        predicted, _ = selector.predict(problem, {})
        for name in sorted(missing_methods(self.kind, record), key=lambda n: predicted.get(n, 0)):
            cap = self.kind.time_cap
            if selector.methods[name].exact:
                for rival, run in record.runs.items():
                    row = selector.methods.get(rival)
                    if run.status == "ok" and row and row.exact:
                        cap = min(cap, max(_LEAST_CAP, self.kind.hopeless * run.seconds))
            record.runs[name] = self.run(name, record.problem, cap)
        return record


def missing_methods(kind: Kind[Any], record: Record) -> list[str]:
    """Return the admissible methods that have not been measured on a problem."""
    absent = [name for name in kind.selector.methods if name not in record.runs]
    ruled_out = kind.selector.ruled_out(kind.load(record.problem)) if absent else {}
    return [name for name in absent if name not in ruled_out]


@cache
def _worker(kind_name: str, process: int) -> Worker:
    return Worker(kind_named(kind_name))


def complete(kind_name: str, record: Record) -> Record:
    """Measure a record with this process's worker. This is the task that a pool runs."""
    return _worker(kind_name, os.getpid()).complete(record)
