"""The user's own problems, from lists and files, as the JSON data that timings hold."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from smartcas_training.kind import Json, kind_module


def encode_problems(kind: str, problems: Iterable[Any] | str | PathLike[str]) -> Iterator[Json]:
    """Yield what the selector would be asked about, for a list, a file, or a folder of files."""
    own = kind_module(kind, "own")
    if isinstance(problems, (str, PathLike)):
        path = Path(problems)
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        wanted = [file for file in files if file.is_file() and not file.name.startswith(".")]
        problems = [problem for file in wanted for problem in own.read(file)]
    for problem in problems:
        yield from own.encode(problem)
