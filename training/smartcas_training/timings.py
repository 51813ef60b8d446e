"""The file of measurements: JSON Lines, described in docs/selection.md."""

import gzip
import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from smartcas_training.kind import Json

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Run:
    """One method on one problem. Unless it is "ok", `seconds` is only a lower bound."""

    status: Literal["ok", "timeout", "failed"]
    seconds: float
    answer: Json = None


@dataclass
class Record:
    """A problem, and the runs of the methods that have been measured on it."""

    id: str
    family: str
    problem: Json
    runs: dict[str, Run] = field(default_factory=dict)


def _line(data: Json) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode() + b"\n"


def _header(kind: str) -> dict[str, Json]:
    return {"format": "smartcas timings", "version": FORMAT_VERSION, "kind": kind}


def _encode(record: Record) -> bytes:
    return _line(vars(record) | {"runs": {name: asdict(run) for name, run in record.runs.items()}})


def read(path: Path, kind: str) -> dict[str, Record]:
    """Return the records by id. A later line replaces an earlier one with the same id."""
    content = path.read_bytes()
    if path.suffix == ".gz":
        content = gzip.decompress(content)
    lines = [(n, line) for n, line in enumerate(content.splitlines(), 1) if line.strip()]
    records: dict[str, Record] = {}
    for position, (number, line) in enumerate(lines):
        try:
            data = json.loads(line)
            if position:
                runs = {name: Run(**run) for name, run in data.pop("runs").items()}
                records[data["id"]] = Record(**data, runs=runs)
            elif data != _header(kind):
                raise ValueError(f"expected the header {json.dumps(_header(kind))}")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            if position and position == len(lines) - 1 and not content.endswith(b"\n"):
                break  # a write that was cut short
            raise ValueError(f"{path}, line {number}: not {kind} timings: {error}") from None
    return records


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file so that a reader, or a crash, finds all of the old or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write(path: Path, kind: str, records: Iterable[Record]) -> None:
    """Write a whole file, compressed if its name ends in .gz."""
    content = _line(_header(kind)) + b"".join(map(_encode, records))
    write_atomically(path, gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def append(path: Path, record: Record) -> None:
    """Add a record to a plain file that `write` began."""
    with path.open("ab") as file:
        file.write(_encode(record))
