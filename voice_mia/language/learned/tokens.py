"""Words as tokens, with each value, number and name found by rule and replaced by its kind."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from voice_mia.game import dice
from voice_mia.language.grammar import Grammar
from voice_mia.language.names import Names, capitalised
from voice_mia.language.slots import LONGEST_NAME, Slots
from voice_mia.language.words import Word, fold, keys, places
from voice_mia.messages.intents import Form
from voice_mia.messages.listening import Listening, Scope

_SIGNS = frozenset("$€£%:")  # beside one of these, a number is a price, a share or a time
LARGE = 101  # more than any number that we use


class Mention(StrEnum):
    VALUE = "<value>"
    NUMBER = "<number>"
    PLAYER = "<player>"
    STRANGER = "<stranger>"  # a first name that nobody at the table has
    EVERYONE = "<everyone>"
    RARE = "<rare>"  # a word that the examples lack, and so perhaps a name


@dataclass(frozen=True, slots=True)
class Token:
    key: str
    start: int  # among the words
    gap: str
    after_break: bool
    mention: Mention | None = None
    number: int = 0  # of a value or a number
    form: Form | None = None
    name: str = ""  # as the player is seated, or else as written
    written: str = ""
    unsure: bool = False
    namesake: bool = False  # a player is called like this value


class Tokeniser:
    def __init__(self, grammar: Grammar, names: Names, slots: Slots, vocabulary: frozenset[str]) -> None:
        self._grammar, self._names, self._slots, self._vocabulary = grammar, names, slots, vocabulary
        self._everyone, self._meier_kinds = grammar.listed("everyone"), grammar.listed("meier_kinds")
        self._joins = grammar.listed("joins")

    def tokens(self, words: tuple[Word, ...], listening: Listening) -> list[Token]:
        found: dict[int, list[Token]] = {}
        taken: set[int] = set()
        for place, tokens in self._mentions(words, listening):
            if taken.isdisjoint(place):
                taken.update(place)
                found[place.start] = tokens
        for at in range(len(words)):
            if at not in taken:
                found[at] = self._word(words, at, listening)
        return [token for at in sorted(found) for token in found[at]]

    def _mentions(self, words: tuple[Word, ...], listening: Listening) -> Iterator[tuple[range, list[Token]]]:
        """Where two overlap, the earlier one counts."""
        said = [word.key for word in words]
        numbers = list(places(said, self._grammar.numbers))
        for place in self._hundreds(words, said, numbers):
            yield place, [replace(_plain(words, place.start), mention=Mention.NUMBER, number=LARGE)]
        values = sorted(self._values(words, listening), key=lambda pair: _preference(words, pair[0]))
        # A player's name is a value only where nothing else could be.
        alone = len({token.number for _, token in values}) == 1 and not listening.addressed
        yield from ((place, [token]) for place, token in values if alone and token.unsure and len(place) == 1)
        capitals = any(word.raw.istitle() for word in words)
        for start, end, name, owns in self._players(said, listening.names):
            # Where names have capitals, "will" is not Will.
            if not (capitals and said[start] in self._names.also_words and words[start].raw.islower()):
                yield range(start, end), _person(words, start, Mention.PLAYER, name, owns)
        for place, token in values:
            # One number never becomes another: "seventy-two, one" holds no "two one".
            if not any(len(n) > 1 and n.start < place.start < n.stop and _whole(words, n) for n in numbers):
                yield place, [token]
        for place in numbers:
            number = self._grammar.numbers[tuple(said[place.start : place.stop])]
            yield place, [replace(_plain(words, place.start), mention=Mention.NUMBER, number=number)]
        for place in places(said, self._everyone):
            yield place, [replace(_plain(words, place.start), mention=Mention.EVERYONE)]

    def _hundreds(self, words: tuple[Word, ...], said: list[str], numbers: list[range]) -> Iterator[range]:
        """In "four hundred and sixty-two" there are no double fours, and no sixty-two."""
        for hundred in (n for n in numbers if self._grammar.numbers[tuple(said[n.start : n.stop])] == 100):
            rest = hundred.stop + (tuple(said[hundred.stop : hundred.stop + 1]) in self._joins)
            start = min((n.start for n in numbers if n.stop == hundred.start), default=hundred.start)
            if stop := max((n.stop for n in numbers if n.start == rest), default=0):
                yield from [range(start, stop)] if _whole(words, range(start, stop)) else []

    def _values(self, words: tuple[Word, ...], listening: Listening) -> Iterator[tuple[range, Token]]:
        for start, word in enumerate(words):
            guest = Scope.NAMES in listening.scopes and word.key in self._names.also_words
            decimals = (
                start > 0
                and word.gap in (",", ".")
                and len(word.key) > 1
                and words[start - 1].key.isdecimal()
            )
            # "This one's" is no pair of ones, and "6,66" is a price.
            if guest or decimals or (word.raw.endswith("'s") and word.key.isalpha()):
                continue
            for end, fields, _ in self._slots.fill("worded value", words, start, listening):
                if not _SIGNS.isdisjoint(other.key for other in words[max(0, start - 1) : end + 1]):
                    continue
                named = fields["value"] == dice.MEIER and fields["form"] is Form.NAME
                other_meier = named and start > 0 and (words[start - 1].key,) in self._meier_kinds
                low_first = word.key.isdecimal() and word.key < word.key[::-1]  # "16" is seldom two dice
                token = replace(
                    _plain(words, start),
                    mention=Mention.VALUE,
                    number=fields["value"],
                    form=fields["form"],
                    unsure="unsure" in fields or low_first or (other_meier and not word.after_break),
                    namesake="unsure" in fields,
                )
                yield range(start, end), token

    def _players(self, said: list[str], seated: tuple[str, ...]) -> Iterator[tuple[int, int, str, bool]]:
        spellings = {"".join(keys(name)) + s: (name, bool(s)) for s in ("s", "") for name in seated}
        for start in range(len(said)):
            for end in range(min(len(said), start + LONGEST_NAME), start, -1):
                if found := spellings.get("".join(said[start:end])):
                    yield start, end, *found

    def _word(self, words: tuple[Word, ...], at: int, listening: Listening) -> list[Token]:
        word = words[at]
        owns = word.raw.lower().endswith("'s")
        bare = fold(word.raw[:-2]) if owns else word.key
        if word.key.isdecimal():
            return [replace(_plain(words, at), mention=Mention.NUMBER, number=LARGE)]
        first_name = bare in self._names.first or (
            Scope.NAMES in listening.scopes and bare in self._names.also_words and word.raw.istitle()
        )
        if not first_name and (word.key in self._vocabulary or not bare.isalpha()):
            return [_plain(words, at)]
        near = self._names.seated(bare, listening.names)
        # Beside "Ben", "Benny" is no misspelling.
        if near and not (listening.addressed and any(other.key == fold(near[0]) for other in words)):
            return _person(words, at, Mention.PLAYER, near[0], owns)
        return _person(words, at, Mention.STRANGER if first_name else Mention.RARE, "", owns)


def _plain(words: tuple[Word, ...], at: int) -> Token:
    word = words[at]
    return Token(word.key, at, word.gap if at else "", at > 0 and word.after_break, written=word.raw)


def _person(words: tuple[Word, ...], at: int, mention: Mention, name: str, owns: bool) -> list[Token]:
    written = words[at].raw.removesuffix("'s")
    token = replace(_plain(words, at), mention=mention, name=name or capitalised(written), written=written)
    return [token, Token("s", at, "", False)] if owns else [token]


def _whole(words: tuple[Word, ...], place: range) -> bool:
    return not any(words[at].after_break for at in place[1:])


def _preference(words: tuple[Word, ...], place: range) -> tuple[bool, int, int]:
    """A value seldom reaches across a comma. Otherwise the first and longest wins."""
    return not _whole(words, place), place.start, -len(place)
