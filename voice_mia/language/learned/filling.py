"""The values, numbers and names of a sentence, as the slots of the intent that it is taken for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from voice_mia.game import dice
from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.tokens import Mention, Token
from voice_mia.language.names import Names, capitalised
from voice_mia.messages.intents import Form
from voice_mia.messages.listening import Listening

Roles = Mapping[int, Mapping[str, float]]
"""For the place of each mention, the probability of each role."""

LIKELY = 0.5
SHORT = 7  # tokens
CLEAR = 0.8  # a name or a number whose role is less clear than this makes the referee ask


class Filler:
    def __init__(self, grammar: Grammar, names: Names) -> None:
        self._titles = names.titles
        self._mending = {key for said in grammar.listed("mending") for key in said}
        self._units = grammar.listed("units")
        self._except = {key for said in grammar.listed("except") for key in said}

    def values(self, tokens: Sequence[Token], roles: Roles) -> Iterator[tuple[dict[str, Any], float, bool]]:
        """The slots for each value that may be meant, with its share, and whether it is sure."""
        odds: dict[int, float] = defaultdict(float)
        slots: dict[int, tuple[Form | None, bool]] = {}
        for at, token in enumerate(tokens):
            teens = token.key.isdecimal() and 11 < int(token.key) < 20  # amid other words, "16" is sixteen
            if token.mention is Mention.VALUE and not teens:
                mended = self._mended(tokens, at)
                value, meant = mended or token.number, min(roles[at]["value"], 0.999)
                odds[value] += meant / (1 - meant)
                slots[value] = token.form, not (token.unsure or mended or _runs_on(tokens, at))
        two = [at for at in roles if roles[at]["die"] > LIKELY and 1 <= tokens[at].number <= 6]
        if len(two) == 2:
            value, meant = (
                dice.value_of(*(tokens[at].number for at in two)),
                min(0.999, *(roles[at]["die"] for at in two)),
            )
            odds[value] += meant / (1 - meant)
            slots.setdefault(value, (Form.NUMBER, True))
        for value, (form, sure) in slots.items():
            yield {"value": value, "form": form}, odds[value] / sum(odds.values()), sure

    def _mended(self, tokens: Sequence[Token], at: int) -> int | None:
        """A die that follows a correction replaces the last one: "sixty-two, no, three"."""
        rest = tokens[at + 1 :]
        said = next((n for n, token in enumerate(rest) if token.key not in self._mending), 0)
        if said and rest[said].mention is Mention.NUMBER and 1 <= rest[said].number <= 6:
            ends = said + 1 == len(rest) or rest[said + 1].after_break
            return dice.value_of(tokens[at].number // 10, rest[said].number) if ends else None
        return None

    def people(
        self, tokens: Sequence[Token], roles: Roles, listening: Listening
    ) -> tuple[dict[str, Any], bool]:
        """The slots, and whether every player who is mentioned is accounted for."""
        cast: dict[str, list[int]] = defaultdict(list)
        sure, capitals = True, any(token.written.istitle() for token in tokens[1:] if token.name)
        for at, token in enumerate(tokens):
            # Where names have capitals, an unknown word without one is no name.
            if token.name and not (capitals and token.mention is Mention.RARE and token.written.islower()):
                role = max(roles[at], key=roles[at].__getitem__)
                cast[role].append(at)
                sure &= roles[at][role] > CLEAR or (role == "none" and token.mention is Mention.RARE)
        names = tuple(dict.fromkeys(tokens[at].name for at in cast["name"]))
        slots: dict[str, Any] = {
            role: tokens[cast[role][0]].name for role in ("name", "other", "claimant") if cast[role]
        }
        everyone = next((at for at, token in enumerate(tokens) if token.mention is Mention.EVERYONE), None)
        if everyone is not None:
            rest = tokens[everyone + 1 :]
            excepted = any(token.key in self._except for token in rest)
            spared = {token.name for token in rest if token.mention is Mention.PLAYER} if excepted else set()
            if spared or not (names or excepted):
                names, sure = (
                    tuple(name for name in listening.playing if name not in spared),
                    not spared,
                )
        guests = self._guests(tokens, cast["guest"], listening)
        return slots | {"names": names, "guests": guests}, sure

    def _guests(
        self, tokens: Sequence[Token], places: Sequence[int], listening: Listening
    ) -> tuple[str, ...]:
        guests: list[str] = []
        for at in places:
            token = tokens[at]
            name, joined = capitalised(token.written), at > 0 and not token.after_break
            if joined and at - 1 in places and listening.playing:  # in mid-game, "Mary Jane" is one
                guests[-1] += f" {name}"
            else:
                titled = joined and tokens[at - 1].key in self._titles
                guests.append(f"{capitalised(tokens[at - 1].written)} {name}" if titled else name)
        return tuple(dict.fromkeys(guests))

    def number(self, tokens: Sequence[Token], roles: Roles, most: int) -> tuple[dict[str, Any], bool] | None:
        """None if the number is one that the request can't have."""
        shares = {at: roles[at]["number"] for at in roles if tokens[at].number}
        meant = {tokens[at].number for at, share in shares.items() if share > LIKELY}
        if len(meant) > 1 or any(number > most for number in meant):
            return None
        sure = all(max(share, 1 - share) > CLEAR or tokens[at].number == 1 for at, share in shares.items())
        for at in (at for at, share in shares.items() if share > LIKELY):
            after = tokens[at + 1 : at + 2]
            sure &= (
                (after[0].key,) in self._units
                if after
                else not any(token.after_break for token in tokens) and len(tokens) <= SHORT
            )
        return {"number": meant.pop()} if meant else {}, sure


def _runs_on(tokens: Sequence[Token], at: int) -> bool:
    """Of three dice in a row, either pair may be meant."""
    after = tokens[at + 1 : at + 2]
    return any(
        token.mention is Mention.NUMBER and 1 <= token.number <= 6 and not token.after_break
        for token in after
    )
