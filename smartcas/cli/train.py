"""The `smartcas train` command."""

from pathlib import Path
from typing import Any

import click

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("kind")
@click.option("--timings", type=_FILE, required=True, help="Measurements to resume and extend.")
@click.option("--output", type=_FILE, required=True, help="Where to write the ONNX model.")
@click.option("--count", type=click.IntRange(0), default=2000, help="Problems to generate.")
@click.option("--seconds", type=click.FloatRange(0), default=600, help="Budget for measuring.")
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes that measure.")
@click.option("--seed", default=0, help="Seed of the generated problems.")
@click.option("--validate/--no-validate", default=True, help="Judge it on unseen families.")
def train(kind: str, timings: Path, output: Path, **options: Any) -> None:
    """Time every method on generated problems, and fit a model. KIND is resultant or tour."""
    try:
        from smartcas_training import pipeline
    except ModuleNotFoundError as error:
        raise click.ClickException(f"{error}: training needs the [train] extra") from error
    try:
        click.echo(pipeline.train(kind, timings, output, **options))
    except RuntimeError as error:
        raise click.ClickException(str(error)) from error
