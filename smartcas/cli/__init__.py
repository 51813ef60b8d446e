"""The `smartcas` command."""

from typing import Any

import click

from smartcas.cli.models import models
from smartcas.cli.resultant import resultant
from smartcas.cli.train import train


class _Commands(click.Group):
    """Reports bad input in one line, with a non-zero exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ValueError, MemoryError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, commands=[models, resultant, train])
@click.version_option(package_name="smartcas")
def main() -> None:
    """Fast resultants and shortest tours, with the algorithm chosen by a learned model."""
