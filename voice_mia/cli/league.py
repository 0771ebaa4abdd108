"""`voice-mia league`."""

import json

import click

from voice_mia import paths
from voice_mia.cli import options
from voice_mia.game.tally import Stat, Tally
from voice_mia.language.words import printable
from voice_mia.storage import league as saved
from voice_mia.terminal.views import notify

COLUMNS = (Stat.GAMES, Stat.WINS, Stat.LIED, Stat.CAUGHT, Stat.PAID, Stat.SIPS)


@click.command()
@options.as_json
def league(as_json: bool) -> None:
    """The standings of all saved nights, best first."""
    nights, unreadable = saved.nights(paths.home() / "games")
    for path in unreadable:
        notify(
            f"{path} is left out: it is damaged, unreadable or from a newer version. Restore it, or update."
        )
    tally = Tally().then(*nights.values())
    counts = {stat: tally.of(stat) for stat in COLUMNS}
    if not as_json:
        click.echo(
            f"{'':24}{''.join(f'{stat:>8}' for stat in COLUMNS)}"
            if tally.standings()
            else "Nobody has played yet."
        )
    for name in tally.standings():
        row = {stat.value: counts[stat][name] for stat in COLUMNS}
        plain = f"{printable(name):24}{''.join(f'{count:8}' for count in row.values())}"
        click.echo(json.dumps({"name": name} | row) if as_json else plain)
