"""What the view of the table shows: the seats in their circle, and the middle."""

from typing import Any, NamedTuple

from voice_mia.game.state import Phase, Seat, State
from voice_mia.page import story
from voice_mia.page.wording import Wording
from voice_mia.referee import announcing
from voice_mia.referee.conversation import Conversation

MOST_AT_A_SIDE = 4  # of a wide screen


class Place(NamedTuple):
    seat: Seat
    number: int  # in the circle
    cell: int  # in a phone's two columns, which run down the right and up the left


def circle(seats: tuple[Seat, ...]) -> dict[str, list[Place]]:
    """Clockwise from the top left."""
    count = len(seats)
    places = [
        Place(seat, n, 2 * n + 1 if 2 * n < count else 2 * (count - 1 - n)) for n, seat in enumerate(seats)
    ]
    side = min(MOST_AT_A_SIDE, max(1, round(count / 5)), count // 2)
    top = (count - 2 * side + 1) // 2
    return {
        "top": places[:top],
        "right": places[top : top + side],
        "bottom": places[top + side : count - side],
        "left": places[count - side :],
    }


def rules_in_force(state: State, words: Wording) -> list[str]:
    rules = state.rules
    settings = announcing.worth_telling({"lives": rules.value("lives")} | rules.differences(), rules)
    listed = [words.fill("{rule:settings}", rule={key: value}) for key, value in settings.items()]
    table_rule = [announcing.table_rule(state)] if state.table_rule else []
    said = [words.line(each).removesuffix(".") for each in (*announcing.terms(state), *table_rule)]
    return [words.plain(text[0].upper() + text[1:]) for text in (*listed, *said)]


def _verdict(conversation: Conversation) -> story.Round | None:
    """The last round's, until a person has called in the next, as a computer opens at once."""
    if not conversation.in_play:
        return None
    game = story.games(conversation.history.this_game())[-1]
    if game.running.payments and not game.running.claims:
        return game.running
    state = game.state
    moved_on = state.phase is Phase.REVEAL or any(
        each.name not in state.computers for each in game.running.claims
    )
    return game.rounds[-1] if game.rounds and not moved_on else None


def board(conversation: Conversation, words: Wording) -> dict[str, Any]:
    state = conversation.shown_state
    return {
        "state": state,
        "phase": conversation.phase,
        "circle": circle(state.seats),
        "claim": None if state.claim_is_secret else state.standing and state.standing.value,
        "score_of": announcing.score_of,
        "verdict": _verdict(conversation),
        "in_force": rules_in_force(state, words),
    }
