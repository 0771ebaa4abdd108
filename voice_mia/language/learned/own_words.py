"""From a sentence that no phrase fits to the intents that it may stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import dropwhile
from typing import Any, NamedTuple

from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.features import Describer
from voice_mia.language.learned.filling import CLEAR, LIKELY, SHORT, Filler, Roles
from voice_mia.language.learned.heads import Heads
from voice_mia.language.learned.purposes import REQUEST, purposes
from voice_mia.language.learned.tokens import Mention, Token, Tokeniser
from voice_mia.language.mood import Mood
from voice_mia.language.names import Names
from voice_mia.language.slots import Slots
from voice_mia.language.words import Word, places
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening

UNSURE = 0.6
"""The most that a reading gets if something in it is unexplained. The policy asks about that."""

NEGLIGIBLE = 0.04
UNREAL = 0.04  # what a word of memory or supposition leaves of the odds of a call


class Guess(NamedTuple):
    intent: Intent
    probability: float


class Sorted(NamedTuple):
    """A sentence, and what it may be for."""

    tokens: list[Token]
    labels: dict[str, float]


class OwnWords:
    def __init__(self, grammar: Grammar, names: Names, slots: Slots, model: Heads) -> None:
        self._model, self._languages = model, slots.languages
        self._spans = slots.spans
        self._tokeniser = Tokeniser(grammar, names, slots, model.vocabulary)
        self._describer, self._filler = Describer(grammar), Filler(grammar, names)
        self._unreal = grammar.listed("unreal")
        self._but = grammar.listed("but")
        self._negations, self._supposing = grammar.listed("negations"), grammar.listed("supposing")

    def sort(self, words: tuple[Word, ...], question_mark: bool, mood: Mood, listening: Listening) -> Sorted:
        tokens = self._tokeniser.tokens(words, listening)
        features = self._describer.sentence(tokens, question_mark, listening)
        return Sorted(tokens, purposes(self._model, features, listening, mood is Mood.ASKING))

    def guesses(self, sentence: Sorted, kinds: set[type[Intent]], listening: Listening) -> Iterator[Guess]:
        """What a label of another kind had is not shared out: it is evidence against all of these."""
        tokens, labels = sentence.tokens, self._pooled(sentence, listening)
        if all(token.mention in (Mention.PLAYER, Mention.STRANGER) for token in tokens):
            kinds = kinds & {intents.Names}  # names alone call nothing
        for label, probability in labels.items():
            # Names are seated without a question, as their read-back is the check.
            if (
                probability > (LIKELY if label == "names" else NEGLIGIBLE)
                and intents.KINDS.get(label.partition(":")[0]) in kinds
            ):
                for intent, share, sure in self._filled(label, tokens, listening):
                    if isinstance(intent, intents.Call) and self._only_imagined(intent.value, tokens):
                        share, sure = share * UNREAL / (probability * UNREAL + 1 - probability), False
                    yield Guess(intent, probability * share if sure else min(UNSURE, probability * share))

    def _only_imagined(self, value: int | None, tokens: Sequence[Token]) -> bool:
        """Whether every clause that holds the value is a memory or a supposition."""
        holding = [clause for clause in _clauses(tokens) if any(token.number == value for token in clause)]
        return bool(holding) and all(
            any(places([token.key for token in clause], self._unreal)) for clause in holding
        )

    def _roles(self, tokens: Sequence[Token], label: str, listening: Listening) -> Roles:
        head = self._model.heads["role"]
        mentions = (at for at, token in enumerate(tokens) if token.mention)
        return {
            at: head.probabilities(self._describer.mention(tokens, at, label, listening)) for at in mentions
        }

    def _pooled(self, sentence: Sorted, listening: Listening) -> dict[str, float]:
        """Labels that mean the same count together. Dice settle a doubt, whatever the verdict with them."""
        labels = dict(sentence.labels)
        values = {token.number for token in sentence.tokens if token.mention is Mention.VALUE}
        if len(values) == 1 and labels.get("yes", 0) > 1 - UNSURE:  # saying the value again is a yes too
            labels["yes"] += sum(labels.pop(label, 0) for label in ("claim", "correct", "reveal"))
            labels["reveal"] = 0.0
        verdicts = {label: labels.get(label, 0) for label in ("reveal:true", "reveal:lie")}
        if (total := labels.get("reveal", 0) + sum(verdicts.values())) <= NEGLIGIBLE:
            return labels
        roles = self._roles(sentence.tokens, "reveal", listening)
        values = {
            sentence.tokens[at].number for at in roles if max(roles[at]["value"], roles[at]["die"]) > LIKELY
        }
        if values - {listening.round.standing}:
            return labels | dict.fromkeys(verdicts, 0.0) | {"reveal": total}
        if values:  # the claim itself, which says the same as "true"
            said = "reveal" if labels["reveal"] > verdicts["reveal:true"] else "reveal:true"
            return labels | {"reveal": 0.0, "reveal:true": 0.0, said: total - verdicts["reveal:lie"]}
        return labels

    def _filled(
        self, label: str, tokens: Sequence[Token], listening: Listening
    ) -> Iterator[tuple[Intent, float, bool]]:
        kind = intents.kind_of(label)
        roles = self._roles(tokens, label, listening)
        if issubclass(kind, intents.Move | intents.Correct):
            yield from self._move(label, tokens, roles, listening)
        elif issubclass(kind, intents.Request):
            if request := self._request(label, tokens, roles, listening):
                yield request[0], 1.0, request[1]
        elif kind is not intents.Explain:  # its topic comes from the rules' own wordings
            values = [token.number for token in tokens if token.mention is Mention.VALUE]
            players = {token.name for token in tokens if token.mention is Mention.PLAYER}
            slots: dict[str, Any] = dict(zip(("value", "rival"), dict.fromkeys(values), strict=False))
            said = [token.key for token in tokens]
            for place in places(said, self._spans):
                slots["span"] = self._spans[tuple(said[place.start : place.stop])]
            slots |= {"value": values[-1]} if values and kind is intents.Yes else {}
            slots |= {"name": players.pop()} if len(players) == 1 else {}
            catch = kind is intents.Yes and any((key,) in self._but for key in said)
            yield intents.build(label, slots), 1.0, not catch

    def _move(
        self, label: str, tokens: Sequence[Token], roles: Roles, listening: Listening
    ) -> Iterator[tuple[Intent, float, bool]]:
        named = {
            role: tokens[at].name
            for role, needed in (("name", LIKELY), ("claimant", CLEAR))
            for at in roles
            if tokens[at].mention in (Mention.PLAYER, Mention.STRANGER) and roles[at][role] > needed
        }
        if label.startswith("lifted") and listening.round.standing is None:
            return  # somebody is still talking about the last round
        # Where no comma ends an "if", all of the sentence may be only supposed.
        meant = (tokens[0].key,) not in self._supposing or any(token.after_break for token in tokens)
        if label not in ("claim", "correct", "reveal", "lifted", "doubt:dice"):
            yield intents.build(label, named), 1.0, meant
            return
        values = list(self._filler.values(tokens, roles))
        if (tokens[0].key,) in self._supposing:
            rest = dropwhile(lambda token: not token.after_break, tokens)
            meant = any(token.number for token in rest)
        for slots, share, sure in values:
            # The table goes on talking about the cup that was just lifted.
            sure &= label != "claim" or slots["value"] not in listening.round.just_shown
            yield (
                intents.build("lifted:only" if label == "lifted" else label, named | slots),
                share,
                sure and meant,
            )
        if not values and label == "doubt:dice":
            yield intents.build("doubt", named), 1.0, True

    def _request(
        self, label: str, tokens: Sequence[Token], roles: Roles, listening: Listening
    ) -> tuple[Intent, bool] | None:
        kind = intents.kind_of(label)
        declared = {field.name for field in fields(kind)}
        slots, sure = self._filler.people(tokens, roles, listening)
        sure |= not declared & {"name", "names", "guests"}
        sure &= "name" not in declared or len(slots["names"]) < 2
        if "number" in declared:
            if (number := self._filler.number(tokens, roles)) is None:
                return None
            slots, sure = slots | number[0], sure and number[1]
        if "value" in declared:
            slots |= next(
                (found for found, share, _ in self._filler.values(tokens, roles) if share > CLEAR), {}
            )
        languages = [self._languages[token.key,] for token in tokens if (token.key,) in self._languages]
        slots |= {"language": languages[-1]} if languages else {}
        if kind is intents.SameAsLastTime and any(
            token.mention in (Mention.PLAYER, Mention.STRANGER) for token in tokens
        ):
            return None  # somebody is missing or new, and only the phrases tell which
        if kind is intents.Names and not slots["guests"]:
            return None
        try:
            request = intents.build(label, slots)
        except TypeError:  # the sentence lacks what the request needs
            return None
        supposed = (tokens[0].key,) in self._supposing
        negated = not kind.aside and self._negated(label, tokens, listening)
        if negated and len(tokens) <= SHORT and not any(token.after_break for token in tokens):
            return None  # nothing else is there for the negation to belong to
        return request, sure and not supposed and not negated

    def _negated(self, label: str, tokens: Sequence[Token], listening: Listening) -> bool:
        """Whether the clause that makes the request holds a negation, and would make it without that too."""
        head = self._model.heads[REQUEST]
        if label not in head.labels or not any((token.key,) in self._negations for token in tokens):
            return False

        def likelihood(clause: Sequence[Token]) -> float:
            return head.probabilities(self._describer.sentence(clause, False, listening))[label]

        clause = max(_clauses(tokens), key=likelihood)
        bare = [token for token in clause if (token.key,) not in self._negations]
        return len(bare) < len(clause) and likelihood(bare) > CLEAR * likelihood(clause)


def _clauses(tokens: Sequence[Token]) -> list[list[Token]]:
    clauses: list[list[Token]] = []
    for token in tokens:
        if token.after_break or not clauses:
            clauses.append([])
        clauses[-1].append(token)
    return clauses
