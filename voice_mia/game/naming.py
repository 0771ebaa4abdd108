"""Where a player's name stands in a move or a state, so that it can be changed everywhere."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from voice_mia.game import moves
from voice_mia.game.events import Happened
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.state import Illegal, Outcome, State
from voice_mia.spelling import identity

_NAMES = frozenset(
    [
        "players",
        "computers",
        "opener",
        "name",
        "names",
        "other",
        "after",
        "turn",
        "rule_maker",
        "winner",
        "earlier_winners",
        "tied",
        "deciders",
        "sat_after",
        "claimant",
        "handed_back_by",
        "receiver",
        "doubter",
        "out",
    ]
)
Part = TypeVar("Part")


def renamed(part: Part, name: Callable[[str], str], text: Callable[[str], str] = str) -> Part:
    """`text` is for the table's own words."""

    def changed(value: Any, key: str = "") -> Any:
        if isinstance(value, str):
            return name(value) if value and key in _NAMES else text(value) if key == "text" else value
        if isinstance(value, tuple):
            return tuple(changed(each, key) for each in value)
        if isinstance(value, HouseRules):
            worded: dict[str, Any] = {key: text(words) for key, words in value.own_words.items()}
            return replace(value, **worded)
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{f.name: changed(getattr(value, f.name), f.name) for f in fields(value)})
        return value

    result: Part = changed(part)
    return result


def after_renaming(part: Part, move: moves.Rename) -> Part:
    return renamed(part, lambda name: move.other if name == move.name else name)


def rename(state: State, move: moves.Rename) -> Outcome:
    state.seat(move.name)
    others = {*state.names, *state.expected, *state.may_return} - {move.name}
    if identity(move.other) in map(identity, others):
        raise Illegal("name_taken", move.other)
    return after_renaming(state, move), [Happened("renamed", move.name, move.other)]
