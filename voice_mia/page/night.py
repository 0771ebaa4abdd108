"""What the view of the night shows: each game's chart and rounds, and the recap."""

from typing import Any, NamedTuple

from voice_mia.game.state import Seat
from voice_mia.page import story
from voice_mia.page.wording import Wording
from voice_mia.referee import recap
from voice_mia.referee.conversation import Conversation

MOST_TICKS, MOST_BLOCKS = 10, 8


class Curve(NamedTuple):
    """One player's, from before the first round."""

    name: str
    levels: list[int | None]  # None while they weren't at the table


class Chart(NamedTuple):
    curves: list[Curve]
    highest: int
    ticks: list[int]  # the rounds that get their number

    def outline(self, curve: Curve) -> str:
        """An SVG path with a column for each round. While there are few, each life is a block."""
        countable = self.highest <= MOST_BLOCKS
        blocks = (
            (column, self.highest - top, 0.85 if countable else top)
            for column, level in enumerate(curve.levels)
            if level
            for top in range(1 if countable else level, level + 1)
        )
        return "".join(f"M{x}.04 {y}h.92v{height}h-.92z" for x, y, height in blocks)


def chart(game: story.Game) -> Chart:
    """Of lives, or of penalties where nobody goes out."""

    def level(seat: Seat) -> int:
        return seat.paid if game.state.rules.ending == "never" else seat.lives

    # The last is as it stands now, as a life may have been given back since.
    tables = [
        game.seats,
        *(each.seats for each in game.rounds[:-1]),
        *([game.state.seats] if game.rounds else []),
    ]
    levels = [{seat.name: level(seat) for seat in seats} for seats in tables]
    names = dict.fromkeys(name for each in reversed(levels) for name in each)
    return Chart(
        [Curve(name, [each.get(name) for each in levels]) for name in names],
        max(1, *(count for each in levels for count in each.values())),
        list(range(0, len(levels), 1 + len(game.rounds) // MOST_TICKS)),
    )


def night(conversation: Conversation, words: Wording) -> dict[str, Any]:
    history = conversation.history
    return {
        "games": [(game, chart(game)) for game in story.games(history.steps())],
        "recap": [words.line(each) for each in recap.highlights(history)],
    }
