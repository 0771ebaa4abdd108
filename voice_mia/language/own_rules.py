"""Rules whose value is in the table's own words, as in "the loser buys the next round"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile

from voice_mia.game.house_rules import MOST
from voice_mia.language.grammar import Grammar
from voice_mia.language.phrases import Phrases
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.words import Word, places, split, written
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening

Words = tuple[Word, ...]

LONGEST_LEAD = 12  # words before the phrase


class OwnRules:
    def __init__(self, grammar: Grammar, phrases: Phrases, rules: RuleWordings) -> None:
        self._phrases, self._rules, self._fillers = phrases, rules, grammar.fillers
        self._announcing, self._joins = grammar.listed("announcing_a_rule"), grammar.listed("joins")
        self._negations = grammar.listed("negations")
        self._each_round, self._tags = grammar.listed("each_round"), grammar.listed("tags")
        remarks = ("subjects", "me", "because", "another")
        self._remarks = {said[0] for kind in remarks for said in grammar.listed(kind)}
        self._time = grammar.listed("later") | grammar.listed("next_game")

    def announced(self, words: Words) -> Words:
        """What follows an opening such as "new house rule"."""
        said = [word.key for word in words]
        start = next((n for n, key in enumerate(said) if key not in self._fillers), 0)
        end = next(
            (place.stop for place in places(said, self._announcing) if place.start == start), len(said)
        )
        return words[end:] if len(words) - end > 1 else ()

    def read(self, words: Words, listening: Listening, anywhere: bool) -> Intent | None:
        """A known rule that is joined on goes with it. Unless `anywhere`, it must open the sentence."""
        known, sure = self._rules.read(words, listening.rule_sets) or (None, False)
        if sure and isinstance(known, intents.Rules):
            return None
        if self._holds(words, self._each_round):
            return None
        found = [
            (start, own)
            for start in range(min(len(words), LONGEST_LEAD))
            if (own := self._phrase(words[start:], listening))
        ]
        # A phrase that begins with the table's words fits from any start, and the stakes may be a forfeit.
        start, own = min(found, key=lambda each: self._rank(words, *each), default=(0, None))
        return own and self._whole(words[:start], own, anywhere, words[start].after_stop)

    def _phrase(self, words: Words, listening: Listening) -> intents.OwnRule | None:
        matches = sorted(self._phrases.matches(words, listening), key=lambda match: match.rank)
        return next((match.intent for match in matches if isinstance(match.intent, intents.OwnRule)), None)

    def _rank(self, words: Words, start: int, own: intents.OwnRule) -> tuple[bool, bool, int]:
        text = split(own.text)
        opens = [word.key for word in text] == [word.key for word in words[start : start + len(text)]]
        swallows = opens and (any(word.after_break for word in text) or text[0].key in self._remarks)
        return swallows, isinstance(own, intents.OwnStakes), start

    def _whole(self, lead: Words, own: intents.OwnRule, anywhere: bool, own_sentence: bool) -> Intent | None:
        text, others = split(own.text), []
        for before, after in self._cuts(text):
            if (rule := self._known(after)) or self._remark(after, own):
                text, others = before, [rule] if rule else []
                break
        while tag := next((each for each in self._endings(text) if each.start), None):
            text = text[: tag.start]
        text = tuple(dropwhile(lambda word: word.key in self._fillers, text[:-1])) + text[-1:]
        if rule := self._known(lead):
            others.append(rule)
        elif lead and not own_sentence and (not anywhere or self._bears_on_it(lead)):
            return None
        if len(others) > 1 or self._about_something_else(text, own):
            return None
        # The words are kept as they were said, up to where they end.
        own = replace(own, text=own.text if text == split(own.text) else written(text))
        return intents.Both(others[0], own) if others else own

    def _bears_on_it(self, lead: Words) -> bool:
        return bool(self._rules.read(lead, ())) or self._holds(lead, self._negations)

    def _cuts(self, text: Words) -> Iterator[tuple[Words, Words]]:
        joins = {place.start for place in places([word.key for word in text], self._joins)}
        cuts = (at for at, word in enumerate(text) if at and (word.after_break or at in joins))
        return ((text[:at], text[at:]) for at in cuts)

    def _remark(self, words: Words, own: intents.OwnRule) -> bool:
        opening = next((word.key for word in words if word.key not in self._fillers), None)
        ends_it = isinstance(own, intents.OwnStakes) or opening is None or opening in self._remarks
        return words[0].after_break and ends_it

    def _endings(self, text: Words) -> Iterator[range]:
        return (place for place in places([word.key for word in text], self._tags) if place.stop == len(text))

    def _known(self, words: Words) -> intents.Rules | None:
        rule, sure = (words and self._rules.read(words, ())) or (None, False)
        return rule if sure and isinstance(rule, intents.Rules) else None

    def _about_something_else(self, text: Words, own: intents.OwnRule) -> bool:
        """One plays for an hour as well as for push-ups, and the loser of a round may start the next."""
        if isinstance(own, intents.OwnStakes):
            rule, sure = self._rules.read(text, ()) or (None, False)
            counted = isinstance(rule, intents.Rules) and dict(rule.settings).keys() & {"stakes", *MOST}
            return bool(sure or counted) or self._holds(text, self._time) or text[0].key[0].isdecimal()
        return self._rules.begins(text)

    def _holds(self, words: Words, wordings: frozenset[tuple[str, ...]]) -> bool:
        return any(places([word.key for word in words], wordings))
