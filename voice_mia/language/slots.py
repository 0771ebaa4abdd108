"""What can fill each {slot} of a phrase."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from voice_mia.game.house_rules import MAX_LIVES, HouseRules
from voice_mia.language.grammar import Grammar, Spelling, holds
from voice_mia.language.names import Names
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.templates import wordings
from voice_mia.language.words import Word, keys, split, written
from voice_mia.messages.listening import Listening, Scope

OPEN = 3  # what open vocabulary costs, so that a phrase of the grammar wins over it
LONGEST_VALUE = 9
LONGEST_NAME = 4
LONGEST_LIST = 10


class Filling(NamedTuple):
    end: int
    fields: dict[str, Any]
    cost: int = 0


class Slots:
    def __init__(self, grammar: Grammar, names: Names, rule_wordings: RuleWordings) -> None:
        self._grammar, self._names, self._rule_wordings = grammar, names, rule_wordings
        self._spellings = [(keys(spelling.text), spelling) for spelling in grammar.spellings]
        self._worded = {keys(spelling.text): spelling for spelling in grammar.worded_spellings}
        self._hints = [keys(text) for text in wordings(grammar.words["values"]["hints"])]
        self.languages = {
            keys(name): code for code, ways in grammar.replies["languages"].items() for name in ways
        }
        self.spans = {said: span for span in ("tonight", "ever") for said in grammar.listed(span)}
        self._everyone, self._and = grammar.listed("everyone"), grammar.listed("and")
        self.values = lru_cache(maxsize=4)(self._values)
        self.value_beginnings = frozenset(
            said[:n] for said, _ in self._spellings for n in range(1, len(said))
        )

    def _values(self, rules: HouseRules, worded: bool = False) -> dict[tuple[str, ...], Spelling]:
        values = {said: spelling for said, spelling in self._spellings if holds(spelling.rule, rules)}
        values = self._worded | values if worded else values
        if rules.understating:
            doubles = {said: spelling for said, spelling in values.items() if spelling.value % 11 == 0}
            values |= {said + hint: spelling for said, spelling in doubles.items() for hint in self._hints}
        return values

    def fill(self, slot: str, words: tuple[Word, ...], start: int, listening: Listening) -> Iterator[Filling]:
        if slot in ("value", "slip", "worded value"):
            yield from self._value(slot, words, start, listening)
            return
        any_length = slot in ("names", "letters", "text") or (
            slot == "guests" and Scope.SETUP in listening.scopes
        )
        longest = (
            len(words)
            if any_length
            else start + (LONGEST_LIST if slot in ("guests", "absent", "topic") else LONGEST_NAME)
        )
        for end in range(start + 1, min(longest, len(words)) + 1):
            if found := self._span(slot, words[start:end], listening):
                yield Filling(end, *found)

    def _value(
        self, slot: str, words: tuple[Word, ...], start: int, listening: Listening
    ) -> Iterator[Filling]:
        values = self.values(listening.rules, slot == "worded value")
        said: tuple[str, ...] = ()
        for at in range(start, min(len(words), start + LONGEST_VALUE)):
            if said and words[at].key in self._grammar.fillers:  # people hesitate inside a number
                continue
            said += (words[at].key,)
            if (spelling := values.get(said)) is None:
                continue
            fields: dict[str, Any] = (
                {"value": spelling.value, "form": spelling.form} if slot != "slip" else {}
            )
            if spelling.variant:
                fields["variant"] = spelling.variant
            namesake = self._names.namesake("".join(said), listening.names)
            yield Filling(at + 1, fields | {"unsure": True} if namesake else fields, int(namesake))

    def _span(
        self, slot: str, span: tuple[Word, ...], listening: Listening
    ) -> tuple[dict[str, Any], int] | None:
        said = tuple(word.key for word in span)
        match slot:
            case "names" if names := self._players(span, listening):
                return {"names": names}, 0
            case "name" | "names" | "other" | "claimant" | "name's" | "claimant's" if (
                len(span) <= LONGEST_NAME
            ):
                letters, slot = "".join(said), "name" if slot == "names" else slot
                found = self._names.seated(letters, listening.names)
                if slot.endswith("'s") and not (found and found[1]):  # a name that ends in s gets no other
                    found = self._names.seated(letters.removesuffix("s"), listening.names)
                fitting = [name for name in listening.names if letters in keys(name)]
                if not found and len(fitting) == 1 and Scope.WHO in listening.scopes:  # "the big one"
                    found = fitting[0], False
                if found and (found[1] or len(span) == 1):
                    return {slot.removesuffix("'s"): found[0]}, 0 if found[1] else 1
            case "number" if 1 <= self._grammar.numbers.get(said, 0) <= MAX_LIVES:
                return {"number": self._grammar.numbers[said]}, 0
            case "amount" if (number := self._grammar.number(said)) is not None:
                return {"number": number}, 0
            case "meier" if len(said) == 1 and said[0] in self._grammar.meier_words:
                return {"word": self._grammar.meier_words[said[0]]}, 0
            case "die" if 1 <= self._grammar.numbers.get(said, 0) <= 6:
                return {}, OPEN  # so that a value in the same words wins
            case "no_die" if _no_die(span[0], self._grammar.numbers.get(said)):
                return {}, OPEN
            case "language" if said in self.languages:
                return {"language": self.languages[said]}, 0
            case "span" if said in self.spans:
                return {"span": self.spans[said]}, 0
            case "absent" if absent := self._names.guests(span):
                return {"absent": absent}, OPEN + len(span) - len(absent)
            case "absent's" if len(span) == 1 and (
                absent := self._names.guests(split(span[0].raw.removesuffix("'s")))
            ):
                return {"absent": absent}, OPEN
            case "guest" | "guests":
                guests = self._names.guests(span)
                if slot == "guest" and len(guests) == 2 == len(span) and not span[1].after_break:
                    guests = (" ".join(guests),)
                if guests and (slot == "guests" or len(guests) == 1):
                    skipped = len(span) - sum(len(keys(guest)) for guest in guests)
                    # A word of the grammar straight after a name is seldom another name ("Lena will play").
                    named = {key for guest in guests for key in keys(guest)}
                    runs_on = len(span) > 1 and span[-2].key in named and not span[-1].after_break
                    skipped += runs_on and span[-1].key in self._grammar.vocabulary
                    known = {keys(name): name for name in listening.names}
                    return {
                        "guests": tuple(known.get(keys(guest), guest) for guest in guests)
                    }, OPEN + skipped
            case "letters" if name := self._names.spelled(span):
                return {"guests": (name,)}, OPEN - 1
            case "topic" if topic := self._rule_wordings.topic(span):
                return {"topic": topic}, OPEN
            case "text":
                return {"text": written(span)}, OPEN + len(span)  # so it leaves a closing word to the phrase
        return None

    def _players(self, span: tuple[Word, ...], listening: Listening) -> tuple[str, ...]:
        """Everyone, or a list of seated players with each name spelled exactly."""
        said = tuple(word.key for word in span)
        if said in self._everyone:
            return listening.playing
        seated = {"".join(keys(name)): name for name in listening.names}
        names, at = [], 0
        while at < len(said):  # the longest first, as Anna Lena may sit beside Anna and Lena
            ends = range(min(len(said), at + LONGEST_NAME), at, -1)
            if end := next((end for end in ends if _one_name(span[at:end]) in seated), None):
                names.append(seated["".join(said[at:end])])
            elif (said[at],) not in self._and or at in (0, len(said) - 1):
                return ()
            at = end or at + 1
        return tuple(dict.fromkeys(names))


def _one_name(words: tuple[Word, ...]) -> str | None:
    return None if any(word.after_break for word in words[1:]) else "".join(word.key for word in words)


def _no_die(word: Word, number: int | None) -> bool:
    """One digit, or what a recogniser made decimals of: "6,66"."""
    return number is not None and (number in (0, 7, 8, 9) or (number > 9 and word.gap in (",", ".")))
