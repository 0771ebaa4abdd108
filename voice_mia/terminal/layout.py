"""Shares the screen's rows out. Players' words go in as `Text`, so nothing in them is markup."""

import tomllib
from functools import cache
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from voice_mia import paths
from voice_mia.game.state import MIN_PLAYERS, Phase
from voice_mia.language import grammar
from voice_mia.language.phrasing import Phrasing
from voice_mia.language.words import fold, printable
from voice_mia.table import Reply, Understood
from voice_mia.terminal import seats
from voice_mia.terminal.lettering import LETTER_ROWS, big, cut

METER = 20
ROOMY = 20  # rows from which the meter and the direction each get their own
SAID_ROWS = 2  # kept free for the referee's words, so that the usual replies move nothing
TOP_ROWS = 2  # the turn and the claim at their smallest


@cache
def _wording(language: str) -> dict[str, Any]:
    return tomllib.loads((paths.GRAMMARS / language / "board.toml").read_text(encoding="utf-8"))


def examples(reply: Reply) -> list[str]:
    """What the table might say next during set-up."""
    if reply.phase != Phase.SETUP:
        return []
    seated = set(map(fold, reply.state.names))
    step = "enough" if len(reply.state.seats) >= MIN_PLAYERS else "too_few" if seated else "nobody"
    offered = _wording(reply.manner.language)["examples"][step]
    return [text for text in offered if seated.isdisjoint(fold(text).split())]


def _wrapped(text: str, style: str, width: int) -> list[Text]:
    rows = Text(printable(text)).wrap(Console(), width)
    return [Text(row.plain.rstrip(), style) for row in rows]


def _hint(reply: Reply, labels: dict[str, str], width: int) -> list[Text]:
    quoted = ", ".join(labels["quoted"].format(text=text) for text in examples(reply))
    label = labels["example" if reply.state.seats else "names_example"]
    return _wrapped(label.format(examples=quoted), "bold green", width) if quoted else []


def _top(reply: Reply, labels: dict[str, str], width: int, height: int) -> list[list[Text]]:
    """The turn and the claim, as large as they fit. The turn is enlarged first."""
    state, standing = reply.state, reply.state.standing
    title = {"paused": labels["paused"], "setup": labels["title"], "over": state.winner or labels["title"]}
    headline = printable(title.get(reply.phase, state.turn))
    share = max((height - 3) // 2, min(LETTER_ROWS, height - 1))
    rows = big(headline, width, share) or [cut(headline.upper(), width)]
    turn = [Text(row, "bold green" if state.over else "bold yellow") for row in rows]
    if not standing:
        return [turn]
    phrasing = Phrasing(grammar.load(reply.manner.language), state.rules, meier=reply.manner.meier)
    words, digits = (
        ("?", "?") if state.claim_is_secret else (phrasing.value(standing.value), str(standing.value))
    )
    caption = cut(f"{labels['to_beat']}: {words} ({printable(standing.claimant)})", width)
    rows = [caption, *big(digits, width, height - len(turn) - 2)]
    return [turn, [Text(row, "bold cyan") for row in rows]]


def _foot(
    heard: Understood | None, secret: bool, meter: int | None, labels: dict[str, str], width: int, roomy: bool
) -> list[Text]:
    gauge = Text()
    if meter is not None:
        step = 1 if roomy else 4
        label, lit = f"{labels['microphone']}: " if roomy else " ", round(meter / step)
        gauge = Text.assemble((label, "dim"), ("█" * lit, "green"), ("░" * (METER // step - lit), "dim"))
    # Whoever made a call that was taken for talk should see that it didn't count.
    mark = f" ({labels['ignored']})" if heard and not heard.intent else ""
    room = width if roomy else width - gauge.cell_len
    label = labels["heard_from"].format(name=heard.speaker) if heard and heard.speaker else labels["heard"]
    text = "…" if secret else heard.text if heard else ""
    words = Text(cut(printable(f"{label}: {text}"), room - cell_len(mark)) + mark, "dim")
    words.align("left", room)
    if roomy and gauge:
        gauge.align("left", width)
        return [words, gauge]
    return [Text.assemble(words, gauge)]


def _page(said: str, page: int, width: int, height: int) -> list[Text]:
    """A reply that is too long is shown a part at a time."""
    if len(rows := _wrapped(said, "bold", width)) <= height:
        return rows
    rows = _wrapped(said, "bold", max(1, width - 2))
    pages = [rows[first : first + height] for first in range(0, len(rows), height)]
    for unfinished in pages[:-1]:
        unfinished[-1].append(" …")
    shown = pages[page % len(pages)]
    return shown + [Text()] * (height - len(shown))


def _spread(blocks: list[list[Text]], height: int) -> list[Text]:
    """With the spare rows shared out around the blocks."""
    spare, gaps = max(0, height - sum(map(len, blocks))), len(blocks) + 1
    rows: list[Text] = []
    for n, block in enumerate([*blocks, []]):
        rows += [Text()] * (spare * (n + 1) // gaps - spare * n // gaps) + block
    return rows


def board(
    reply: Reply,
    heard: Understood | None,
    said: str,
    meter: int | None,
    width: int,
    height: int = 24,
    page: int = 0,
) -> Text:
    """Exactly `height` rows of `width` cells."""
    state, labels, roomy = reply.state, _wording(reply.manner.language)["labels"], height >= ROOMY
    foot = _foot(heard, state.claim_is_secret, meter, labels, width, roomy)
    hint = _hint(reply, labels, width)
    least = 1 if hint else TOP_ROWS
    free = height - len(foot) - len(hint)
    players: list[Text] = []
    if state.seats:
        arrows = [Text("  ".join(seats.arrow(state) * 5), "bold")] if roomy else []
        room = free - least - SAID_ROWS - len(arrows)
        players = seats.cards(state, labels, width, room // 2) or seats.listed(state, labels, width, room)
        players += arrows
    free -= len(players)
    words = _page(said, page, width, max(1, free - least))
    words += [Text()] * (min(SAID_ROWS, free - least) - len(words))
    free -= len(words)
    rows = [*_spread(_top(reply, labels, width, free), free), *players, *words, *hint, *foot][:height]
    centred = [Text.assemble(row) for row in rows]  # copies, whose styles stay off the margins
    for row in centred:
        row.align("center", width)
    return Text("\n", no_wrap=True, overflow="crop").join(centred)
