"""`voice-mia league` and `voice-mia forget`."""

import json
import sys
from contextlib import closing
from datetime import date, datetime

import click

from voice_mia import paths
from voice_mia.cli import options
from voice_mia.errors import Trouble, WrongUse
from voice_mia.game.tally import Stat, Tally
from voice_mia.language.words import printable
from voice_mia.page.page import Page
from voice_mia.storage import erasure, nights, order
from voice_mia.storage.league import counted, under_their_names
from voice_mia.storage.night import Flaw
from voice_mia.storage.saved_league import SavedLeague
from voice_mia.terminal.views import View, notify

DATE = click.DateTime(["%Y-%m-%d", "%d.%m.%Y"])
MOST_DATES = 5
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
@click.option(
    "--night",
    is_flag=False,
    flag_value="last",
    metavar="[DATE]",
    help="One night: that of DATE, or the last.",
)
@click.option("--since", type=DATE, metavar="DATE", help="The nights from this date on.")
@click.option("--until", type=DATE, metavar="DATE", help="The nights up to this date.")
@options.page
@options.language
def league(
    as_json: bool,
    night: str | None,
    since: datetime | None,
    until: datetime | None,
    page: bool,
    share: bool,
    page_port: int,
    language: str,
) -> None:
    """The standings of all saved nights, best first. A DATE is written as 2025-12-31 or 31.12.2025."""
    if night and (since or until):
        raise WrongUse("--night is one date. Leave out --since and --until, or use only those.")
    if night and night != "last":
        since = until = DATE.convert(night, None, None)
    if since and until and since > until:
        raise WrongUse("--since is after --until. Swap the two dates.")
    try:
        saved = nights.read(paths.home() / "games")
    except OSError as error:
        raise Trouble(f"Can't read {_refused(error)}") from None
    tallies = under_their_names(counted(saved), saved)
    played = [each for each in order.latest_first(saved) if tallies[each.path].counts]
    first, last = since.date() if since else date.min, until.date() if until else date.max
    if night == "last" and played:
        first = last = played[0].evening
    if page or share:
        _show_page(
            Page(View(), language, share, page_port, SavedLeague(paths.home(), first, last).nights), as_json
        )
        return
    saved = [each for each in saved if first <= each.evening <= last]
    flawed = [f"{each.path} {FLAWS[each.problem]}." for each in saved if each.problem]
    for notice in flawed:
        notify(notice)
    tally = Tally().then(*(tallies[each.path] for each in saved))
    if flawed and not tally.standings():
        raise Trouble("No results could be read.")
    counts = {stat: tally.of(stat) for stat in COLUMNS}
    if not as_json and tally.standings():
        click.echo(f"{first.isoformat() if night else '':24}{''.join(f'{stat:>8}' for stat in COLUMNS)}")
    elif played and not tally.standings():
        latest = ", ".join(sorted({each.evening.isoformat() for each in played}, reverse=True)[:MOST_DATES])
        (notify if as_json else click.echo)(f"Nobody played then. The latest nights are: {latest}.")
    elif not as_json:
        click.echo("Nobody has played yet.")
    for name in tally.standings():
        row = {stat.value: counts[stat][name] for stat in COLUMNS}
        plain = f"{printable(name):24}{''.join(f'{count:8}' for count in row.values())}"
        click.echo(json.dumps({"name": name} | row) if as_json else plain)


def _show_page(page: Page, as_json: bool) -> None:
    with closing(page):
        if not page.start(first_view="league"):
            raise Trouble("Leave out --page to see the standings here.")
        if as_json:
            print(json.dumps({"page": page.link}), flush=True)
        elif sys.stdout.isatty():
            page.open()
        page.linger()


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
        left = erasure.erase(home, erasure.eraser_of(name, home))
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
