"""Weighs a recogniser's hypotheses, and decides: act, ask or ignore."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from voice_mia.game import dice
from voice_mia.language import grammar
from voice_mia.language.expectation import Expectation, Hypothesis, expect
from voice_mia.language.matcher import Match, Matcher
from voice_mia.referee.intents import HARMLESS, Form, Intent, Listening, Understanding, Verdict

# Shares of all the probability. Lower acts on more calls, and on more talk.
ACT = 0.8
ACT_COSTLY = 0.85  # doubts, and whatever costs a life
ACT_OVERLAPPED = 0.9  # the echo canceller leaves holes in a call that was made over the referee
ACT_AMID_TALK = 0.9  # straight after talk, it may be the rest of the sentence
ACT_HARMLESS = 0.5
ASK = 0.07
RIVAL = 0.3  # a runner-up with this part of the winner's share is named in the question
TOO_LOW_PRIOR = 0.2  # people seldom claim too low
CLEARLY_HEARD = 0.8  # above this, a claim that is too low stays what it is

COSTLY = frozenset(
    {"doubt", "reveal", "give_up", "charge", "riedo", "dropped_die", "breach", "show_it", "leave", "name"}
)
# Asking about these would be more of a nuisance than missing them.
NOT_WORTH_A_QUESTION = HARMLESS | {"believe", "attention", "hush"}
# Their words are free, so hypotheses can't agree on them. The read-back is their check.
FREE = frozenset({"names", "rename", "join", "table_rule", "save_rules", "unknown", "too_long"})


class Interpreter:
    def __init__(self, language: str) -> None:
        self.grammar = grammar.load(language)
        self.matcher = Matcher(self.grammar)
        self._expectation = lru_cache(maxsize=8)(partial(expect, self.matcher))

    def expectation(self, listening: Listening) -> Expectation:
        return self._expectation(replace(listening, too_low=frozenset(), costly_answer=False))

    def understand(
        self,
        hypotheses: Sequence[Hypothesis],
        listening: Listening,
        overlapped: bool = False,
        amid_talk: bool = False,
    ) -> Understanding:
        if not hypotheses:
            return Understanding("")
        ranked = sorted(hypotheses, key=lambda hypothesis: -hypothesis.probability)
        matches = [(hypothesis, self.matcher.match(hypothesis.text, listening)) for hypothesis in ranked]
        shares: dict[Intent, float] = defaultdict(float)
        best_of: dict[Intent, tuple[str, Match]] = {}
        for hypothesis, match in matches:
            if match and match.intent.kind not in FREE:
                shares[match.intent] += hypothesis.probability
                best_of.setdefault(match.intent, (hypothesis.text, match))

        top, top_match = matches[0]
        otherwise = Understanding(top.text)
        if top_match and top_match.intent.kind in FREE:
            verdict = Verdict.ACT if top_match.sure or top_match.intent.kind != "join" else Verdict.ASK
            otherwise = Understanding(top.text, top_match.intent, verdict, certainty=top.probability)
        if not shares:
            return otherwise
        heard_best = max(shares, key=shares.__getitem__)
        if otherwise.intent and otherwise.intent.kind != "unknown" and shares[heard_best] < top.probability:
            return otherwise

        weighed = self._with_prior(shares, listening) if shares[heard_best] < CLEARLY_HEARD else shares
        intent, *others = sorted(weighed, key=lambda meaning: -weighed[meaning])
        text, match = best_of[intent]
        certainty = weighed[intent]
        backwards = match.intent.form is Form.BACKWARDS and intent.kind != "reveal"
        # The prior may settle a doubtful call, but only for what was heard best.
        if (
            certainty >= self._needed(match.intent, listening, overlapped, amid_talk)
            and match.sure
            and intent == heard_best
            and not backwards
        ):
            return Understanding(text, match.intent, Verdict.ACT, certainty=certainty)
        if certainty < ASK or (
            intent.kind in NOT_WORTH_A_QUESTION and not match.intent.addressed and match.sure
        ):
            return otherwise
        rival = next((o for o in others[:1] if o.kind == intent.kind and o.value != intent.value), None)
        rival = best_of[rival][1].intent if rival and shares[rival] >= RIVAL * shares[intent] else None
        return Understanding(text, match.intent, Verdict.ASK, rival, certainty)

    @staticmethod
    def _with_prior(shares: dict[Intent, float], listening: Listening) -> dict[Intent, float]:
        """Move share from claims that are too low to the other meanings, but none from talk."""
        weights = {
            intent: share
            * (TOO_LOW_PRIOR if intent.kind == "claim" and intent.value in listening.too_low else 1)
            for intent, share in shares.items()
        }
        total = sum(weights.values()) + max(0.0, 1 - sum(shares.values()))
        return {intent: weight / total for intent, weight in weights.items()}

    @staticmethod
    def _needed(intent: Intent, listening: Listening, overlapped: bool, amid_talk: bool) -> float:
        if overlapped:
            return ACT_OVERLAPPED
        if intent.kind in HARMLESS:
            return ACT_HARMLESS
        if amid_talk and not intent.addressed:
            return ACT_AMID_TALK
        shown = intent.kind == "claim" and intent.value == dice.MEIER  # somebody will pay for it
        costly = shown or intent.kind in COSTLY or (intent.kind == "yes" and listening.costly_answer)
        return ACT_COSTLY if costly else ACT


@cache
def interpreter(language: str) -> Interpreter:
    return Interpreter(language)
