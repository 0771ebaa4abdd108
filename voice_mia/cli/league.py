"""`voice-mia league` and `voice-mia forget`."""

import json

import click

from voice_mia import paths
from voice_mia.cli import options
from voice_mia.errors import Trouble
from voice_mia.game.tally import Stat, Tally
from voice_mia.language.words import printable
from voice_mia.storage import erasure, nights
from voice_mia.storage.league import counted
from voice_mia.storage.night import Flaw
from voice_mia.terminal.views import notify

COLUMNS = (Stat.GAMES, Stat.WINS, Stat.LIED, Stat.CAUGHT, Stat.PAID, Stat.SIPS)
FLAWS = {
    Flaw.DAMAGED: "is damaged, and only its intact lines count. Restore it from a backup",
    Flaw.NEWER: "is left out, as it is from a newer version. Update voice-mia",
    Flaw.LOCKED_AWAY: "is left out, as it can't be opened. Check its permissions",
}


def _refused(error: OSError) -> str:
    return f"{error.filename or paths.home()}: {error.strerror}. Check its permissions, and the disk."


@click.command()
@options.as_json
def league(as_json: bool) -> None:
    """The standings of all saved nights, best first."""
    try:
        saved = nights.read(paths.home() / "games")
    except OSError as error:
        raise Trouble(f"Can't read {_refused(error)}") from None
    flawed = [f"{night.path} {FLAWS[night.problem]}." for night in saved if night.problem]
    for notice in flawed:
        notify(notice)
    tally = Tally().then(*counted(saved).values())
    if flawed and not tally.standings():
        raise Trouble("No results could be read.")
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


@click.command()
@click.argument("name")
@click.option("--yes", "-y", is_flag=True, help="Don't ask first.")
def forget(name: str, yes: bool) -> None:
    """Erase a player from every saved game and from the settings. The others keep their figures."""
    home, name = paths.home(), printable(name)
    try:
        if not (name and erasure.holds(home, name)):
            raise Trouble(f"Nothing is saved about {name!r}. `voice-mia league` lists the players.")
        if not (yes or click.confirm(f"Erase {name} from everything that is saved? It can't be undone.")):
            raise Trouble("Nothing was erased.")
        left = erasure.erase(home, erasure.eraser_of(name))
    except erasure.InUse:
        raise Trouble(f"A game with {name} in it is running. Quit it, and try again.") from None
    except OSError as error:
        raise Trouble(f"{name} is not wholly erased. Can't change {_refused(error)}") from None
    if left:
        raise Trouble(
            f"{name} may still be in {', '.join(map(str, left))}, which this version can't read. "
            "Update or check its permissions, and try again; or delete it."
        )
    click.echo(f"{name} is erased.")
