"""Every benchmark prints its figures as Markdown tables, and all else on standard error."""

from collections.abc import Iterable, Mapping
from functools import partial

import click

Row = Mapping[str, object]

log = partial(click.echo, err=True)


def percent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}%"


def ms(seconds: float) -> str:
    return f"{1000 * seconds:.{int(seconds < 0.02)}f} ms"


def show(rows: Iterable[Row]) -> None:
    """The first row's keys are the headings."""
    rows = list(rows)
    for cells in (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)):
        click.echo(f"| {' | '.join(map(str, cells))} |")
    click.echo()
