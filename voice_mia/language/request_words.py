"""What the words of a request hold: concepts, players, new names, numbers and negations."""

from typing import NamedTuple

from voice_mia.game.house_rules import MAX_LIVES
from voice_mia.language.concepts import Concepts, Found
from voice_mia.language.cues import NUMBER, Span
from voice_mia.language.grammar import Grammar
from voice_mia.language.names import Names
from voice_mia.language.words import Word, fold, keys

NAME, OTHER, GUEST = "name", "other", "guest"
# These are lists under [words] in requests.toml, where each is explained.
NOT, ME, ASKING, BECAUSE = LISTS = ("not", "me", "asking", "because")
LONGEST_NAME = 3


class Said(NamedTuple):
    length: int
    found: Found
    players: dict[Span, str | None]  # None is "I" or "she"
    guests: dict[Span, str]
    numbers: dict[Span, int]
    telling: frozenset[int]  # the places that a reading should use
    binding: frozenset[int]  # those of them that it must
    question: bool
    maybe_question: bool  # "so did Ben lose a life"


class RequestWords:
    def __init__(self, grammar: Grammar, names: Names, rule_words: frozenset[str]) -> None:
        data, self._numbers, self._names = grammar.requests, grammar.numbers, names
        self._concepts = Concepts(data["concepts"] | {n: data["words"][n] for n in LISTS}, self._numbers)
        self._fillers, self._rule_words = grammar.fillers, rule_words
        self._glue = frozenset(map(fold, data["words"]["glue"])) | grammar.fillers
        self._known = self._concepts.vocabulary | self._glue

    def all_known(self, words: tuple[Word, ...], seated: tuple[str, ...]) -> bool:
        """A quick way to turn down most talk."""
        strange = tuple(word for word in words if word.key not in self._known)
        return len(strange) <= LONGEST_NAME and (not strange or bool(self._players(strange, seated)))

    def about_a_player(self, words: tuple[Word, ...], seated: tuple[str, ...]) -> bool:
        """Not if the name is also a word of the rules, as Max and Bee are."""
        return any(words[span.start].key not in self._rule_words for span in self._players(words, seated))

    def without_reason(self, words: tuple[Word, ...]) -> tuple[Word, ...]:
        reasons = self._concepts.find(words, tuple(word.key for word in words))[BECAUSE]
        return words[: reasons[0].start] if reasons else words

    def look(self, words: tuple[Word, ...], seated: tuple[str, ...]) -> Said:
        spoken = tuple(word.key for word in words)
        found, players = self._concepts.find(words, spoken), self._players(words, seated)
        idle = {place for place, key in enumerate(spoken) if key in self._glue}
        for negation in list(found[NOT]):
            answer = negation.end < len(words) and words[negation.end].after_break  # "no, Ben is next"
            ruled_out = [span for span in players if span.start == negation.end and not answer]  # "not Ben"
            if answer or ruled_out:
                found[NOT].remove(negation)
                idle.update(place for span in (negation, *ruled_out) for place in span.places)
                players = {span: name for span, name in players.items() if span not in ruled_out}
        binding = {place for span in (*players, *found[NOT], *found[NUMBER]) for place in span.places}
        numbers = {span: self._numbers.get(spoken[span.start : span.end], 0) for span in found[NUMBER]}
        found[NUMBER] = [span for span, number in numbers.items() if 1 <= number <= MAX_LIVES]
        found[OTHER] = list(players)
        players |= dict.fromkeys(found[ME])
        guests = self._guests(words, seated)
        found[NAME], found[GUEST] = list(players), list(guests)
        telling = frozenset(range(len(words))) - idle

        start = max((n for n, word in enumerate(words[:3]) if word.after_break), default=0)  # "hang on, ..."
        after_fillers = next((n for n in range(start, len(words)) if spoken[n] not in self._fillers), start)
        asks = [any(span.start == first for span in found[ASKING]) for first in (start, after_fillers)]
        return Said(len(words), found, players, guests, numbers, telling, telling & binding, *asks)

    def _players(self, words: tuple[Word, ...], seated: tuple[str, ...]) -> dict[Span, str | None]:
        spellings = {"".join(keys(name)) + s: name for s in ("s", "") for name in seated}  # "Ben's"
        players: dict[Span, str | None] = {}
        for start, word in enumerate(words):
            for end in range(start + 1, min(len(words), start + LONGEST_NAME) + 1):
                if name := spellings.get("".join(each.key for each in words[start:end])):
                    players[Span(start, end)] = name
            if word.key not in self._known and not any(start in span.places for span in players):
                near = (self._names.seated(key, seated) for key in (word.key, word.key.removesuffix("s")))
                if found := next(filter(None, near), None):
                    players[Span(start, start + 1)] = found[0]
        return players

    def _guests(self, words: tuple[Word, ...], seated: tuple[str, ...]) -> dict[Span, str]:
        guests, taken = {}, {fold(name) for name in seated}
        for end, word in enumerate(words, 1):
            bare = word.raw.removesuffix("'s")  # "David's joining"
            last = Word(fold(bare), bare, word.gap)
            if any(last.key in known for known in (self._known, self._rule_words, taken)):
                continue
            for start in range(max(0, end - 2), end):
                found = self._names.guests((*words[start : end - 1], last))
                if len(found) == 1 and len(found[0].split()) == end - start:
                    guests[Span(start, end)] = found[0]
                elif len(found) == 2 and last.raw.istitle() and words[start].raw.istitle():  # "Mary Jane"
                    guests[Span(start, end)] = " ".join(found)
        return guests
