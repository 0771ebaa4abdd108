"""What words that are no plain phrase may mean, by the fitted model and the rules' own wordings."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.filling import LIKELY
from voice_mia.language.learned.own_words import Guess, OwnWords, Sorted
from voice_mia.language.learned.purposes import OTHER_QUESTION, TALK
from voice_mia.language.learned.tokens import Mention
from voice_mia.language.mood import Mood
from voice_mia.language.names import Names
from voice_mia.language.phrases import Phrases
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.words import Word, fold, written
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import Loose

CLEARLY = 0.85  # with this probability, the model overrules a reading that takes any words


class Saying(NamedTuple):
    """A text without its wake word."""

    words: tuple[Word, ...]
    question_mark: bool
    mood: Mood
    called: bool  # beyond doubt, so that it deserves a reply even if it isn't understood


class Guessing:
    def __init__(
        self, grammar: Grammar, names: Names, rules: RuleWordings, phrases: Phrases, own_words: OwnWords
    ) -> None:
        self._fillers, self._names, self._rules = grammar.fillers, names, rules
        self._phrases, self._own_words = phrases, own_words

    def in_own_words(
        self, saying: Saying, judged: Sorted, listening: Listening
    ) -> tuple[list[Guess], Intent | None]:
        """The guesses, and what it is if they are all wrong."""
        words, scopes = saying.words, listening.scopes
        if self.no_words(words) and not (
            len(words) > 1 and Scope.GAME in scopes
        ):  # "yeah, right" says something
            return [], None
        if saying.mood is Mood.RETRACTED and listening.addressed:
            return [] if Scope.PAUSED in scopes else [Guess(intents.Hush("never_mind"))], None
        free = listening.addressed or scopes & {Scope.SETUP, Scope.DICTATION}
        if not free and self._phrases.out_of_place(words, listening):
            return [], None
        if Scope.SETUP in scopes and self._too_early(words, listening):
            return [], intents.Unknown("overheard")
        if Scope.SETUP in scopes and (listed := self._first_names(words, listening)):
            mends = set(listening.names) < set(listed.guests)  # the list again, with whoever was missing
            return [Guess(listed)] * mends, intents.Unknown("overheard")

        guesses = sorted(self._guesses(saying, judged, listening), key=lambda guess: -guess.probability)
        starts = guesses and isinstance(guesses[0].intent, intents.GoOn) and guesses[0].probability > LIKELY
        if starts and self._phrases.out_of_place(words, listening):  # such as "nobody doubted"
            return [guesses[0]._replace(loose=Loose.WORDS)], None
        if Scope.DICTATION in scopes and len(words) > 1 and saying.mood is not Mood.ASKING:
            asked = Scope.ANSWER in scopes
            clear = [
                each
                for each in guesses
                if _clear(each) and (asked or not isinstance(each.intent, intents.Answer))
            ]
            return clear or [Guess(intents.TableRule(written(words), "overheard"))], None
        if saying.called and (
            Scope.PAUSED not in scopes or (Scope.BREAK in scopes and saying.mood is Mood.ASKING)
        ):
            likelier = [each for each in guesses if each.probability > beyond(judged)]
            return likelier, _unknown(judged, saying.mood, listening)
        if (
            Scope.SETUP in scopes
            and judged.labels.get("rules", 0) + judged.labels.get("unknown:rule", 0) > LIKELY
        ):
            return guesses, intents.Unknown("rule")
        awaited = Scope.NAMES in scopes or (Scope.SETUP in scopes and judged.labels[TALK] < CLEARLY)
        return guesses, intents.Unknown("overheard") if awaited else None

    def _guesses(self, saying: Saying, judged: Sorted, listening: Listening) -> list[Guess]:
        words, scopes = saying.words, listening.scopes
        guesses = list(self._with_topics(words, judged, listening))
        about_the_table = Scope.SETUP in scopes or (listening.addressed and Scope.GAME in scopes)
        if about_the_table and saying.mood is not Mood.ASKING:
            guesses = self._with_rules(guesses, words, judged, listening)
        answer = self._phrases.opening_answer(words, listening) if Scope.SETUP not in scopes else None
        if answer and all(guess.probability < LIKELY for guess in guesses):
            return [Guess(answer, loose=Loose.WORDS), *(guess for guess in guesses if guess.intent != answer)]
        return guesses

    def _with_topics(self, words: tuple[Word, ...], judged: Sorted, listening: Listening) -> Iterator[Guess]:
        """The model's guesses, and for a question about a rule, which rule."""
        kinds = self._phrases.open_kinds(listening.scopes, listening.rules, listening.addressed)
        for intent, probability, loose in self._own_words.guesses(judged, kinds, listening):
            # A number of lives that belongs to nobody is the rule: "do we have five lives?".
            rule = (
                self._asked_rule(words)
                if isinstance(intent, intents.RulesInForce) or intent == intents.Score()
                else None
            )
            yield Guess(
                rule if rule and (rule.settings or intent != intents.Score()) else intent, probability, loose
            )
        if intents.Explain in kinds and judged.labels.get("explain", 0) > 1 - CLEARLY:
            topic = self._rules.topic(words, len(words))
            if topic or listening.addressed:
                yield Guess(
                    intents.Explain(topic) if topic else intents.HowToPlay(), judged.labels["explain"]
                )

    def _asked_rule(self, words: tuple[Word, ...]) -> intents.RulesInForce:
        asked, sure = self._rules.read(words, ()) or (None, False)
        # "Yes" and "no" are said only of a question whose every word is understood.
        if sure and isinstance(asked, intents.Rules) and not asked.variant:
            return intents.RulesInForce("one", asked.settings)
        topic = self._rules.topic(words, len(words))
        return intents.RulesInForce("one", topic=topic) if topic else intents.RulesInForce()

    def _with_rules(
        self, guesses: list[Guess], words: tuple[Word, ...], judged: Sorted, listening: Listening
    ) -> list[Guess]:
        """The model judges whether rules are meant, and their own wordings tell which."""
        playing = Scope.GAME in listening.scopes
        people = {token.key for token in judged.tokens if token.mention in (Mention.PLAYER, Mention.STRANGER)}
        # No rule is about one player, though a player may be called as a rule is.
        if playing and not people <= self._rules.vocabulary:
            return guesses
        rule, sure = self._rules.read(
            words, listening.rule_sets, exact=playing, strict=beyond(judged) > LIKELY
        ) or (None, False)
        if rule is None or (playing and people and isinstance(rule, intents.UnclearRule)):
            return guesses
        # A rule that is fully understood may resemble a no, or a claim: "no social", "without Hamburger".
        resembles = (intents.GoOn, intents.Answer, intents.Move, intents.Correct) if sure else ()
        rivals = [guess for guess in guesses if not isinstance(guess.intent, resembles)]
        rival = max((guess.probability for guess in rivals), default=0.0)
        if sure and (not any(map(_clear, rivals)) if isinstance(rule, intents.Rules) else rival < LIKELY):
            return [Guess(rule)]
        talk = 0.0 if listening.addressed else judged.labels[TALK]
        return [*guesses, Guess(rule, max(0.0, 1 - rival - talk - beyond(judged) / 2), Loose.WORDS)]

    def _too_early(self, words: tuple[Word, ...], listening: Listening) -> bool:
        """Whether they are a plain call. "No Hamburger" could correct a claim, but is a rule."""
        in_play = replace(listening, scopes=frozenset({Scope.CLAIM, Scope.REVEAL}))
        rule, sure = self._rules.read(words, ()) or (None, False)
        calls = intents.Move if sure and isinstance(rule, intents.Rules) else (intents.Move, intents.Correct)
        return any(isinstance(match.intent, calls) for match in self._phrases.matches(words, in_play))

    def _first_names(self, words: tuple[Word, ...], listening: Listening) -> intents.Names | None:
        """Words that are only a list of them, at any step of set-up."""
        lists = (
            each for each in self._phrases.in_any_place(words, listening) if isinstance(each, intents.Names)
        )
        bare = (each for each in lists if len(each.guests) == len(words) > 1)
        return next(filter(self.all_first_names, bare), None)

    def all_first_names(self, listed: intents.Names) -> bool:
        return set(map(fold, listed.guests)) <= self._names.first

    def no_words(self, words: tuple[Word, ...]) -> bool:
        return all(word.key in self._fillers for word in words)


def beyond(judged: Sorted) -> float:
    """The probability that it asks for what the referee can't do or tell."""
    return sum(p for label, p in judged.labels.items() if label.startswith("unknown:"))


def _unknown(judged: Sorted, mood: Mood, listening: Listening) -> Intent:
    if Scope.NAMES in listening.scopes and mood is not Mood.ASKING:  # most likely it is names
        return intents.Unknown("rule" if judged.labels.get("rules", 0) > LIKELY else "")
    labels = {label: p for label, p in judged.labels.items() if label.startswith("unknown:")}
    labels["unknown:rule"] = labels.get("unknown:rule", 0) + judged.labels.get("rules", 0)
    labels["unknown"] = judged.labels.get("unknown", 0) + judged.labels[TALK]
    return intents.build(OTHER_QUESTION if mood is Mood.ASKING else max(labels, key=labels.__getitem__), {})


def _clear(guess: Guess) -> bool:
    return guess.probability > CLEARLY and not guess.loose
