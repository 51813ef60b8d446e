"""Generating problems and measuring them, resumably and within a time budget."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any

from tqdm import tqdm

from smartcas_training import timings, worker
from smartcas_training.kind import Kind
from smartcas_training.timings import Record


class DisagreementError(RuntimeError):
    """Methods gave conflicting answers, so at least one of them is wrong."""


def check_agreement(kind: Kind[Any], record: Record, path: Path) -> None:
    """Raise DisagreementError if the finished runs of a stored record conflict."""
    answers = {name: run.answer for name, run in record.runs.items() if run.status == "ok"}
    if why := answers and kind.disagreement(answers):
        raise DisagreementError(f"methods disagree on {record.id}, saved in {path}: {why}")


def _unfinished(
    kind: Kind[Any], stored: dict[str, Record], count: int, seed: int
) -> Iterator[Record]:
    """Yield the stored records that lack a method, and then new problems, family by family."""
    yield from [record for record in stored.values() if worker.missing_methods(kind, record)]
    for position, family in enumerate(islice(cycle(kind.families), count)):
        name = f"{family}/{seed}/{position // len(kind.families)}"
        if name not in stored:
            yield Record(name, family, kind.families[family](Random(name)))


def _completed(kind: str, records: Iterable[Record], workers: int) -> Iterator[Record]:
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        pending: set[Future[Record]] = set()
        for record in records:
            pending.add(pool.submit(worker.complete, kind, record))
            if len(pending) >= workers:
                done, pending = wait(pending, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        yield from (future.result() for future in pending)


def measure(
    kind: Kind[Any], path: Path, count: int, seconds: float, workers: int = 1, seed: int = 0
) -> list[Record]:
    """Bring a timings file up to `count` generated problems, starting none after `seconds`."""
    name = kind.selector.kind
    journal = path.with_suffix("") if path.suffix == ".gz" else path
    stored: dict[str, Record] = {}
    for source in dict.fromkeys([path, journal]):
        if source.exists():
            stored |= timings.read(source, name)
    deadline = time.monotonic() + seconds
    todo = _unfinished(kind, stored, count, seed)
    in_time = iter(lambda: next(todo, None) if time.monotonic() < deadline else None, None)
    timings.write(journal, name, stored.values())
    with tqdm(total=count, initial=len(stored), unit=" problems", disable=None) as progress:
        for record in _completed(name, in_time, workers):
            timings.append(journal, record)
            check_agreement(kind, record, journal)
            progress.update(record.id not in stored)
            stored[record.id] = record
    records = sorted(stored.values(), key=lambda record: record.id)
    if journal != path:
        timings.write(path, name, records)
        journal.unlink()
    for record in records:
        check_agreement(kind, record, path)
    return records
