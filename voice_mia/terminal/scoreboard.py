"""A scoreboard that can be read across the table. Names go in as `Text`, so nothing in them is markup."""

import time
from functools import lru_cache

from pyfiglet import Figlet
from rich.align import Align
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from voice_mia.game.state import Seat, State
from voice_mia.language import grammar
from voice_mia.language.phrasing import Phrasing
from voice_mia.language.words import fold, printable
from voice_mia.table import Reply
from voice_mia.terminal.views import View

METER = 20
REDRAW_EVERY = 0.3
MOST_HEARTS = 8


@lru_cache(maxsize=64)
def _big(text: str, style: str, width: int) -> RenderableType:
    """Block letters, where the font has them and they fit."""
    letters = fold(text)
    rows = Figlet(font="ansi_regular", width=1000).renderText(letters).rstrip().splitlines()
    drawable = letters.isascii() and letters.replace(" ", "").isalnum()
    fits = drawable and rows and max(map(len, rows)) <= width
    return Align.center(Text("\n".join(rows) if fits else printable(text).upper(), style=style, no_wrap=True))


def _seat(seat: Seat, state: State, labels: dict[str, str], narrow: bool) -> RenderableType:
    if seat.out or seat.away:
        lives = labels["out" if seat.out else "away"]
    elif state.rules.ending == "never":
        lives = str(seat.paid)
    else:
        lives = f"{seat.lives} ♥" if narrow or seat.lives > MOST_HEARTS else " ".join("♥" * seat.lives)
    style = "dim" if seat.out or seat.away else "bold black on yellow" if seat.name == state.turn else "bold"
    name, lives = printable(seat.name), lives if seat.lives or seat.out else labels["swimming"]
    if narrow:
        return Text(f" {name} {lives} ", style=style)
    return Panel(Text(f"{name}\n{lives}", justify="center"), style=style, padding=(0, 3))


def board(reply: Reply, heard: str, said: str, meter: int | None, width: int) -> RenderableType:
    state, language = reply.state, grammar.load(reply.manner.language)
    labels, standing = language.replies["board"], state.standing
    headline = (
        labels["paused"] if reply.phase == "paused" else (state.winner or "") if state.over else state.turn
    )
    parts: list[RenderableType] = [
        Text(),
        _big(headline, "bold green" if state.over else "bold yellow", width),
        Text(),
    ]
    if standing:
        secret = state.rules.say_once and not standing.lift
        called = "?" if secret else Phrasing(language, state.rules).value(standing.value)
        parts += [Text(f"{labels['to_beat']}: {called} ({printable(standing.claimant)})", justify="center")]
        parts += [_big("?" if secret else str(standing.value), "bold cyan", width)]
        heard = "" if secret else heard
    seats = [_seat(seat, state, labels, len(state.seats) > 6) for seat in state.seats]
    arrows = "  ".join(("→" if state.direction == 1 else "←") * 5) if seats else ""
    parts += [Text(), Align.center(Columns(seats)), Text(arrows, justify="center", style="bold")]
    parts += [
        Text(printable(said), justify="center", style="bold"),
        Text(f"{labels['heard']}: {printable(heard)}", style="dim"),
    ]
    if meter is not None:
        parts += [
            Text.assemble(
                (f"{labels['microphone']}: ", "dim"), ("█" * meter, "green"), ("░" * (METER - meter), "dim")
            )
        ]
    return Group(*parts)


class Scoreboard(View):
    def __init__(self, typing: bool) -> None:
        """While somebody is `typing`, the board is printed afresh, as a live one would hide the keys."""
        self._console = Console(markup=False, emoji=False, highlight=False)
        self._live = None if typing else Live(console=self._console, auto_refresh=False, screen=True)
        self._reply: Reply | None = None
        self._heard = self._said = ""
        self._meter, self._loudest, self._drawn = 0, -120.0, 0.0

    def show(self, reply: Reply) -> None:
        self._reply, self._said = reply, reply.said or self._said
        if understood := reply.understood:
            # Whoever made a call that was taken for talk should see that it didn't count.
            ignored = grammar.load(reply.manner.language).replies["board"]["ignored"]
            self._heard = understood.text if understood.intent else f"{understood.text} ({ignored})"
        self._draw()

    def notice(self, text: str) -> None:
        if self._reply is None or self._live is None:
            super().notice(text)
        else:
            self._said = text
            self._draw()

    def level(self, decibels: float) -> None:
        self._loudest = max(self._loudest, decibels)
        if time.monotonic() - self._drawn > REDRAW_EVERY:
            meter = round(min(1.0, max(0.0, (self._loudest + 70) / 55)) * METER)
            self._loudest, self._drawn = -120.0, time.monotonic()
            if meter != self._meter:
                self._meter = meter
                self._draw()

    def _draw(self) -> None:
        if self._reply is None:
            return
        drawing = board(
            self._reply, self._heard, self._said, self._meter if self._live else None, self._console.width
        )
        if self._live:
            self._live.start()
            self._live.update(drawing, refresh=True)
        else:
            self._console.clear()
            self._console.print(drawing)

    def close(self) -> None:
        if self._live:
            self._live.stop()
