"""How likely the table is to say a text, in log-odds against an ordinary call."""

import re
from functools import lru_cache
from typing import NamedTuple

from voice_mia.language.matcher import Matcher
from voice_mia.language.words import keys, squash
from voice_mia.referee.intents import ANSWERS, CALLS, Form, Intent, Listening

SKIPPED_WORDS = -1.5  # fillers fit anywhere, so they are no evidence
MEANINGLESS = frozenset({"unknown", "unclear_rule", "too_long"})


class Fit(NamedTuple):
    odds: float
    letters: int  # as spoken, with digits spelled out
    request: bool  # "Referee", and something more
    meant: bool = False  # no talk
    fixed_words: bool = False  # nor a new name or table rule, which could be any words at all


class Odds:
    def __init__(self, matcher: Matcher, listening: Listening, free_speech: bool) -> None:
        self._matcher, self._listening, self._free_speech = matcher, listening, free_speech
        numbers = self._numbers = matcher.grammar.words["recognition"]["odds"]
        self.sharpness: float = numbers["sharpness"]
        self.something_else: float = numbers["something_else"]
        self.longer: float = numbers["longer"]
        self.mumble: float = numbers["mumble"]
        self.fit = lru_cache(maxsize=256)(self._fit)

    def _fit(self, text: str) -> Fit:
        spelled = re.sub(r"\d\d?", lambda digits: self._matcher.grammar.number_words(int(digits[0]))[0], text)
        match, letters = self._matcher.match(text, self._listening), len(squash(spelled))
        request = bool(match and match.intent.addressed and match.intent.kind != "attention")
        if match is None or match.rough or not match.sure or match.intent.kind in MEANINGLESS:
            return Fit(self._numbers["own_words" if self._free_speech else "talk"], letters, request)
        intent, odds = match.intent, SKIPPED_WORDS if match.cost else 0.0
        if not self._free_speech:
            said = f" {' '.join(keys(text))} "
            odds += self._by_kind(intent)
            # These set the prompt's leanings right against talk. After the wake word there is none.
            leanings = {} if request else self._numbers["words"]
            odds += sum(extra for words, extra in leanings.items() if f" {words} " in said)
        own_words = intent.guests or intent.kind in ("table_rule", "save_rules")
        return Fit(odds, letters, request, meant=True, fixed_words=not own_words)

    def _by_kind(self, intent: Intent) -> float:
        if intent.kind in CALLS:
            return 0.0
        answer = intent.kind in ANSWERS and intent.form is not Form.CASUAL
        return float(
            self._numbers["answer" if answer else "attention" if intent.kind == "attention" else "other"]
        )
