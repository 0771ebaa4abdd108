"""From a sentence that no phrase fits to the intents that it may stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from functools import lru_cache
from itertools import dropwhile
from typing import Any, NamedTuple

from voice_mia.game import dice
from voice_mia.game.house_rules import MAX_LIVES
from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.features import Describer
from voice_mia.language.learned.filling import CLEAR, LIKELY, SHORT, Filler, Roles
from voice_mia.language.learned.heads import Heads
from voice_mia.language.learned.purposes import DIE, MOMENT, REQUEST, SEQUEL, is_call, purposes
from voice_mia.language.learned.tokens import LARGE, Mention, Token, Tokeniser
from voice_mia.language.mood import Mood
from voice_mia.language.names import Names
from voice_mia.language.slots import Slots
from voice_mia.language.words import Word, places
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import Loose

NEGLIGIBLE = 0.15
DESPITE_A_WORD = 0.6  # the probability that a question needs if one of its words is strange
LAST_WORDS = 2  # of a question, where what it is about mostly stands
FAINTEST_CALL = 0.002  # the round and the voice may yet make it likely
# The calls that every round is made of are never ruled out. A wrong name is seated without a question.
LEAST = {"claim": 0.0, "doubt": 0.0, "reveal": 0.0, "names": LIKELY}


class Guess(NamedTuple):
    intent: Intent
    probability: float = 1.0
    loose: Loose | None = None


class Sorted(NamedTuple):
    """A sentence, and what it may be for."""

    tokens: list[Token]
    labels: dict[str, float]
    moments: dict[str, float]
    sequels: dict[str, float]

    @property
    def die(self) -> int | None:
        """The one die that it reads out, if that is most likely all it does."""
        numbers = [token.number for token in self.tokens if token.number]
        pips = [number for number in numbers if number > 1] or numbers[:1]  # "the other one is a five"
        alone = len(pips) == 1 and pips[0] <= 6 and max(self.labels, key=self.labels.__getitem__) == DIE
        return pips[0] if alone else None


def unless(sure: bool) -> Loose | None:
    return None if sure else Loose.WORDS


class OwnWords:
    def __init__(self, grammar: Grammar, names: Names, slots: Slots, model: Heads) -> None:
        self._model, self._languages = model, slots.languages
        self._spans = slots.spans
        self._tokeniser = Tokeniser(grammar, names, slots, model.vocabulary)
        self._describer, self._filler = Describer(grammar), Filler(grammar, names)
        self._unreal, self._totals = grammar.listed("unreal"), grammar.listed("totals")
        self._but, self._joins = grammar.listed("but"), grammar.listed("joins")
        self._negations, self._supposing = grammar.listed("negations"), grammar.listed("supposing")
        self._meier_words, self._instead = grammar.meier_words, grammar.listed("instead_of")
        self._sort = lru_cache(maxsize=64)(self._sorted)

    def sort(self, words: tuple[Word, ...], question_mark: bool, mood: Mood, listening: Listening) -> Sorted:
        either_phase = replace(listening, scopes=listening.scopes - {Scope.CLAIM, Scope.REVEAL})
        return self._sort(words, question_mark, mood, either_phase)

    def _sorted(
        self, words: tuple[Word, ...], question_mark: bool, mood: Mood, listening: Listening
    ) -> Sorted:
        tokens = self._tokeniser.tokens(words, listening)
        features = self._describer.sentence(tokens, question_mark, listening)
        labels = dict(purposes(self._model, features, listening, mood is Mood.ASKING))
        values = {token.number for token in tokens if token.mention is Mention.VALUE}
        if len(values) == 1 and labels.get("yes", 0) > LIKELY:  # saying the value again is a yes too
            labels["yes"] += sum(labels.pop(label, 0) for label in ("claim", "correct", "reveal"))
        heads = self._model.heads if Scope.GAME in listening.scopes else {}
        of_talk = (heads[name].probabilities(features) if name in heads else {} for name in (MOMENT, SEQUEL))
        return Sorted(tokens, labels, *of_talk)

    def guesses(self, sentence: Sorted, kinds: set[type[Intent]], listening: Listening) -> Iterator[Guess]:
        """What a label of another kind had is not shared out: it is evidence against all of these."""
        tokens, labels = sentence.tokens, sentence.labels
        if all(token.mention in (Mention.PLAYER, Mention.STRANGER) for token in tokens):
            kinds = kinds & {intents.Names}  # names alone call nothing
        if intents.Reveal in kinds and listening.die and sentence.die:
            both = intents.Reveal(value=dice.value_of(listening.die, sentence.die))
            yield Guess(both, labels[DIE], Loose.HALVES)
        for label, probability in labels.items():
            least = LEAST.get(label, FAINTEST_CALL if is_call(label) else NEGLIGIBLE)
            if probability > least and intents.KINDS.get(label.partition(":")[0]) in kinds:
                for intent, share, loose in self._filled(label, tokens, listening):
                    yield Guess(intent, probability * share, loose)

    def _only_imagined(self, value: int | None, tokens: Sequence[Token]) -> bool:
        """Whether every clause that holds the value is a memory or a supposition."""
        holding = [clause for clause in _clauses(tokens) if any(token.number == value for token in clause)]
        return bool(holding) and all(
            any(places([token.key for token in clause], self._unreal)) for clause in holding
        )

    def _roles(self, tokens: Sequence[Token], label: str) -> Roles:
        head = self._model.heads["role"]
        mentions = (at for at, token in enumerate(tokens) if token.mention)
        return {at: head.probabilities(self._describer.mention(tokens, at, label)) for at in mentions}

    def _filled(self, label: str, tokens: Sequence[Token], listening: Listening) -> Iterator[Guess]:
        """Each with its share of the label."""
        kind = intents.kind_of(label)
        if is_call(label):
            yield from self._call(label, tokens)
        elif issubclass(kind, intents.Request):
            if request := self._request(label, tokens, self._roles(tokens, label), listening):
                yield Guess(request[0], 1.0, unless(request[1]))
        elif kind is not intents.Explain:  # its topic comes from the rules' own wordings
            values = [token.number for token in tokens if token.mention is Mention.VALUE]
            players = {token.name for token in tokens if token.mention is Mention.PLAYER}
            slots: dict[str, Any] = dict(zip(("value", "rival"), dict.fromkeys(values), strict=False))
            said = [token.key for token in tokens]
            for place in places(said, self._spans):
                slots["span"] = self._spans[tuple(said[place.start : place.stop])]
            slots |= {"value": values[-1]} if values and kind is intents.Yes else {}
            slots |= {"name": players.pop()} if len(players) == 1 else {}
            if (
                issubclass(kind, intents.Query)
                and listening.addressed
                and self._about_something_else(label, tokens, listening)
            ):
                return
            if kind is intents.Advise:
                roll = next(self._filler.values(tokens, self._roles(tokens, "claim")), None)
                if not (values or roll):
                    return
                slots["value"] = values[0] if values else roll and roll[0]["value"]
            catch = kind is intents.Yes and any((key,) in self._but for key in said)
            yield Guess(intents.build(label, slots), 1.0, unless(not catch))

    def _call(self, label: str, tokens: Sequence[Token]) -> Iterator[Guess]:
        with_value = label in ("claim", "correct", "reveal", "doubt:dice")
        people = [
            at for at, token in enumerate(tokens) if token.mention in (Mention.PLAYER, Mention.STRANGER)
        ]
        needed = people or (with_value and any(token.number for token in tokens))
        roles = self._roles(tokens, label) if needed else {}
        named = {
            role: tokens[at].name
            for role, least in (("name", LIKELY), ("claimant", CLEAR))
            for at in people
            if roles[at][role] > least
        }
        # Where no comma ends an "if", all of the sentence may be only supposed.
        rest = list(dropwhile(lambda token: not token.after_break, tokens))
        supposing = (tokens[0].key,) in self._supposing
        values = list(self._filler.values(tokens, roles)) if with_value and roles else []
        for slots, share, sure in values:
            value = slots["value"]
            supposed = supposing and not any(token.number for token in rest)
            namesake = any(token.namesake and token.number == value for token in tokens)
            loose = Loose.SUPPOSED if supposed or self._only_imagined(value, tokens) else unless(sure)
            yield Guess(intents.build(label, named | slots), share, Loose.NAMESAKE if namesake else loose)
        if not with_value or (not values and label == "doubt:dice"):
            intent = intents.build("doubt" if with_value else label, named)
            yield Guess(intent, 1.0, Loose.SUPPOSED if supposing and not rest else None)

    def _request(
        self, label: str, tokens: Sequence[Token], roles: Roles, listening: Listening
    ) -> tuple[Intent, bool] | None:
        kind = intents.kind_of(label)
        declared = {field.name for field in fields(kind)}
        slots, sure = self._filler.people(tokens, roles, listening)
        sure |= not declared & {"name", "names", "guests"}
        sure &= "name" not in declared or len(slots["names"]) < 2
        if "number" in declared:
            most = LARGE if kind is intents.Handicap else MAX_LIVES  # its handler tells the range
            if (number := self._filler.number(tokens, roles, most)) is None:
                return None
            slots, sure = slots | number[0], sure and number[1]
        if "value" in declared:
            slots |= next(
                (found for found, share, _ in self._filler.values(tokens, roles) if share > CLEAR), {}
            )
        languages = [self._languages[token.key,] for token in tokens if (token.key,) in self._languages]
        slots |= {"language": languages[-1]} if languages else {}
        if kind is intents.NameMeier and (word := self._word_for_meier(tokens)):
            slots, sure = slots | {"word": word[0]}, word[1]
        if kind is intents.SameAsLastTime and any(
            token.mention in (Mention.PLAYER, Mention.STRANGER) for token in tokens
        ):
            return None  # somebody is missing or new, and only the phrases tell which
        if kind is intents.Rename and len(slots["guests"]) != 1:
            return None
        if kind is intents.Names and not slots["guests"]:
            return None
        if kind is intents.Forget and len({*slots["names"], *slots["guests"]}) != 1:
            return None
        try:
            request = intents.build(label, slots)
        except TypeError:  # the sentence lacks what the request needs
            return None
        supposed = (tokens[0].key,) in self._supposing
        negated = not kind.aside and self._negated(label, tokens, listening)
        if negated and _short(tokens):
            return None  # nothing else is there for the negation to belong to
        # In a few words, one that it doesn't know may be the point.
        named = " ".join(slots["guests"]).casefold()
        strange = _short(tokens) and any(
            token.mention is Mention.RARE and token.name.casefold() not in named for token in tokens
        )
        strange |= kind is not intents.Names and self._unexplained(label, tokens, listening, slots)
        if kind in (intents.Charge, intents.Refund):
            strange |= any(places([token.key for token in tokens], self._totals))
        return request, sure and not (supposed or negated or strange)

    def _word_for_meier(self, tokens: Sequence[Token]) -> tuple[str, bool] | None:
        """The last one that isn't turned down, and whether it is the only one."""
        said = [token.key for token in tokens]
        unwanted = {place.stop for place in places(said, self._instead)}
        words = [
            self._meier_words[key]
            for at, key in enumerate(said)
            if key in self._meier_words and at not in unwanted
        ]
        return (words[-1], len(set(words)) == 1) if words else None

    def _own_clause(self, label: str, tokens: Sequence[Token], listening: Listening) -> list[Token]:
        """The one that makes the request, or asks the question."""
        return max(_clauses(tokens), key=lambda clause: self._likelihood(label, clause, listening))

    def _likelihood(self, label: str, clause: Sequence[Token], listening: Listening) -> float:
        features = self._describer.sentence(clause, False, listening)
        return self._model.heads[REQUEST].probabilities(features).get(label, 0.0)

    def _unexplained(
        self, label: str, tokens: Sequence[Token], listening: Listening, slots: dict[str, Any]
    ) -> bool:
        """Another clause is mostly the reason, unless it is joined on with "and" or "but"."""
        if label not in self._model.heads[REQUEST].labels:
            return False
        own = self._own_clause(label, tokens, listening)
        words = [
            token
            for clause in _clauses(tokens)
            if clause == own or (clause[0].key,) in self._joins
            for token in clause
        ]
        amounts = {token.number for token in words if token.mention is Mention.NUMBER}
        amounts -= {1, slots.get("number")}
        # "Slower for Cleo" is not for everybody, and nor is "Ben's last round".
        for_all = issubclass(intents.kind_of(label), intents.Manner | intents.Language | intents.LastRound)
        for_one = for_all and any(token.mention is Mention.PLAYER for token in own)
        return bool(amounts or for_one or self._model.lexicon.strange(label, words, slots["guests"]))

    def _about_something_else(self, label: str, tokens: Sequence[Token], listening: Listening) -> bool:
        """As "the score in the cup final" is. A strange word leaves only the clearest question standing."""
        own = self._own_clause(label, tokens, listening)
        strange = self._model.lexicon.strange(label, own)
        if not strange or label.startswith(("help", "rules_in_force:one")):
            return False
        return self._likelihood(label, own, listening) < DESPITE_A_WORD or any(
            each.start > own[-1].start - LAST_WORDS and len(own) > 4 for each in strange
        )

    def _negated(self, label: str, tokens: Sequence[Token], listening: Listening) -> bool:
        """Whether the clause that makes the request holds a negation, and would make it without that too."""
        head = self._model.heads[REQUEST]
        if label not in head.labels or not any((token.key,) in self._negations for token in tokens):
            return False
        clause = self._own_clause(label, tokens, listening)
        bare = [token for token in clause if (token.key,) not in self._negations]
        return len(bare) < len(clause) and self._likelihood(
            label, bare, listening
        ) > CLEAR * self._likelihood(label, clause, listening)


def _short(tokens: Sequence[Token]) -> bool:
    return len(tokens) <= SHORT and not any(token.after_break for token in tokens)


def _clauses(tokens: Sequence[Token]) -> list[list[Token]]:
    clauses: list[list[Token]] = []
    for token in tokens:
        if token.after_break or not clauses:
            clauses.append([])
        clauses[-1].append(token)
    return clauses
