"""The `smartcas resultant` command."""

import click

import smartcas


@click.command(context_settings={"ignore_unknown_options": True})  # "-x+1" is a polynomial
@click.argument("f")
@click.argument("g")
@click.argument("variable")
@click.option("--method", default="auto", help="The algorithm; by default a model picks it.")
@click.option("--explain", is_flag=True, help="Show which algorithm would run, and stop.")
def resultant(f: str, g: str, variable: str, method: str, explain: bool) -> None:
    """Eliminate VARIABLE from the polynomials F and G.

    Example: smartcas resultant "x^2+y^2-1" "x*y-2" x
    """
    from smartcas.polynomials.text import parse_polynomials

    arguments = (*parse_polynomials([f, g], variable), variable)
    if explain:
        click.echo(smartcas.explain(smartcas.resultant, *arguments, method=method))
    else:
        click.echo(str(smartcas.resultant(*arguments, method=method)).replace("^", "**"))
