"""What one text means: the one arbiter between plain phrases, house rules and the players' own words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from voice_mia import paths
from voice_mia.language.address import Address, WakeWord
from voice_mia.language.grammar import Grammar
from voice_mia.language.learned import heads
from voice_mia.language.learned.own_words import UNSURE, Guess, OwnWords, Sorted
from voice_mia.language.learned.purposes import TALK
from voice_mia.language.learned.tokens import Mention
from voice_mia.language.mood import Mood, Moods
from voice_mia.language.names import Names
from voice_mia.language.phrases import Match, Phrases
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.slots import Slots
from voice_mia.language.words import Word, fold, split, written
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import Reading

MAX_CHARACTERS = 300
CLEARLY = 0.85  # with this probability, the model overrules a reading that takes any words


class Saying(NamedTuple):
    """A text without its wake word."""

    words: tuple[Word, ...]
    question_mark: bool
    mood: Mood
    called: bool  # beyond doubt, so that it deserves a reply even if it isn't understood


def too_long(called: bool, listening: Listening) -> list[Reading]:
    wanted = called or listening.scopes & {Scope.SETUP, Scope.DICTATION}
    return [Reading(intents.TooLong(), 1.0)] if wanted and Scope.PAUSED not in listening.scopes else []


class Interpreter:
    def __init__(self, grammar: Grammar) -> None:
        fitted = heads.Heads.load(paths.GRAMMARS / grammar.code / heads.FILE)
        self._fillers = grammar.fillers
        self._ordinary = fitted.vocabulary | set(map(fold, grammar.words["common"]))
        self._ordinary |= {key for said in grammar.listed("meier_kinds") for key in said}
        self._names, self._rules = Names(grammar), RuleWordings(grammar, self._ordinary)
        slots = Slots(grammar, self._names, self._rules)
        self.phrases = Phrases(grammar, slots, self._ordinary)
        self._own_words = OwnWords(grammar, self._names, slots, fitted)
        self.wake, self._moods = WakeWord(grammar, self.phrases.nearest), Moods(grammar)

    def interpret(self, text: str, listening: Listening) -> tuple[Reading, ...]:
        """Likeliest first."""
        words, address = self.wake.remove(split(text[: MAX_CHARACTERS + 1]))
        called = address is Address.CALLED or listening.addressed
        if len(text) > MAX_CHARACTERS:
            return tuple(replace(each, text=text) for each in too_long(called, listening))
        name_alone = address is Address.CALLED and all(word.key in self._fillers for word in words)
        if name_alone and Scope.PAUSED not in listening.scopes and not self.phrases.match(words, listening):
            return (Reading(intents.Attention(), 1.0, text=text, addressed=True),)
        listening = replace(listening, addressed=called or address is Address.IN_PASSING)
        question_mark = text.rstrip(" !\"'”").endswith("?")
        mood = self._moods.of(words, question_mark, frozenset(map(fold, listening.names)))
        if called and mood is Mood.TELLING and Scope.DICTATION not in listening.scopes:
            words = self._moods.without_reason(words)
        saying = Saying(words, question_mark, mood, called)
        match = self._phrase(saying, listening)
        guesses = (
            [Guess(match.intent, 1.0 if match.sure else UNSURE)]
            if match
            else self._in_own_words(saying, listening)
        )
        readings = []
        for intent, probability in guesses:
            wondering = mood is Mood.WONDERING and isinstance(intent, intents.Request) and not intent.aside
            wording = (
                min(probability, UNSURE)
                if wondering and not isinstance(intent, intents.TableRule)
                else probability
            )
            reading = Reading(
                self._with_namesakes(intent, listening), wording, wording, text, written(words), called
            )
            readings.append(
                replace(reading, addressed=called or match.told, plain=True, padded=bool(match.cost))
                if match
                else reading
            )
        return tuple(readings)

    def _phrase(self, saying: Saying, listening: Listening) -> Match | None:
        """The plain phrase that the words are, unless they are better explained otherwise."""
        words = saying.words
        # In answer to "which shall we keep?", "the bee" is a rule and no claim.
        choice, sure = (listening.choices and self._rules.read(words, ())) or (None, False)
        if isinstance(choice, intents.Rules) and dict(choice.settings).keys() & set(listening.choices):
            return Match(choice, sure)
        if (match := self.phrases.match(words, listening)) is None:
            return None
        # A rule can be named like a value or a guest: "no Hamburger", "add swimming".
        about_rules = listening.addressed and isinstance(match.intent, intents.Correct | intents.Join)
        match match.intent:
            case intents.Claim(value=listening.round.standing, variant=""):
                return None if match.cost or saying.question_mark else match  # a player thinks aloud
            case intents.Join(guests=(_, second, *_)) if (
                saying.mood is Mood.ASKING and fold(second) == words[1].key
            ):
                return None  # "will David join" has one guest, and is a question
            case intents.Names(variant="") if self._only_talk(words, listening):
                return None
            case intents.Names(guests=guests):
                first_names = set(map(fold, guests)) <= self._names.first | self._names.also_words
                about_rules = not first_names and sum(word.key not in self._fillers for word in words) > 1
        rule = self._rules.read(words, listening.rule_sets) if about_rules else None
        return Match(*rule) if rule and rule[1] and isinstance(rule[0], intents.Rules) else match

    def _only_talk(self, words: tuple[Word, ...], listening: Listening) -> bool:
        """Any few words fit the phrase for a list of names, but ordinary ones in a row are no such list."""
        if len(words) < 2 or any(word.after_break or word.key not in self._ordinary for word in words[1:]):
            return False
        return self._own_words.sort(words, False, Mood.TELLING, listening).labels[TALK] > CLEARLY

    def _in_own_words(self, saying: Saying, listening: Listening) -> list[Guess]:
        words, scopes = saying.words, listening.scopes
        if all(word.key in self._fillers for word in words):
            return []
        if saying.mood is Mood.RETRACTED and listening.addressed:
            return [] if Scope.PAUSED in scopes else [Guess(intents.Hush("never_mind"), 1.0)]
        free = listening.addressed or scopes & {Scope.SETUP, Scope.DICTATION, Scope.ANSWER}
        if not free and self.phrases.out_of_place(words, listening):
            return []
        if Scope.SETUP in scopes and self.phrases.too_early(words, listening):
            return [Guess(intents.Unknown("overheard"), 1.0)]

        judged = self._own_words.sort(words, saying.question_mark, saying.mood, listening)
        guesses = sorted(self._guesses(saying, judged, listening), key=lambda guess: -guess.probability)
        if Scope.DICTATION in scopes and len(words) > 1 and saying.mood is not Mood.ASKING:
            clear = [
                guess
                for guess in guesses
                if guess.probability > CLEARLY and not isinstance(guess.intent, intents.Answer)
            ]
            return clear or [Guess(intents.TableRule(written(words)), 1.0)]
        if saying.called and Scope.PAUSED not in scopes:
            guesses.append(Guess(intents.Unknown("rule" if judged.labels["rules"] > UNSURE else ""), 1.0))
        elif Scope.NAMES in scopes or (Scope.SETUP in scopes and judged.labels[TALK] < CLEARLY):
            # A faint guess at a question would get no reply, and the table is waiting for one.
            guesses = [
                each
                for each in guesses
                if each.probability >= UNSURE or not isinstance(each.intent, intents.Query)
            ]
            guesses.append(Guess(intents.Unknown("overheard"), 1.0))
        return guesses

    def _guesses(self, saying: Saying, judged: Sorted, listening: Listening) -> list[Guess]:
        words, scopes = saying.words, listening.scopes
        guesses = list(self._with_topics(words, judged, listening))
        about_the_table = Scope.SETUP in scopes or (listening.addressed and Scope.GAME in scopes)
        if about_the_table and saying.mood is not Mood.ASKING:
            guesses = self._with_rules(guesses, words, judged, listening)
        answer = self.phrases.opening_answer(words, listening) if Scope.SETUP not in scopes else None
        if answer and all(guess.probability < UNSURE for guess in guesses):
            return [Guess(answer, UNSURE), *(guess for guess in guesses if guess.intent != answer)]
        return guesses

    def _with_topics(self, words: tuple[Word, ...], judged: Sorted, listening: Listening) -> Iterator[Guess]:
        """The model's guesses, and for a question about a rule, which rule."""
        kinds = self.phrases.open_kinds(listening.scopes, listening.rules, listening.addressed)
        for intent, probability in self._own_words.guesses(judged, kinds, listening):
            # A number of lives that belongs to nobody is the rule: "do we have five lives?".
            rule = (
                self._asked_rule(words)
                if isinstance(intent, intents.RulesInForce) or intent == intents.Score()
                else None
            )
            yield Guess(
                rule if rule and (rule.settings or intent != intents.Score()) else intent, probability
            )
        if intents.Explain in kinds and judged.labels["explain"] > 1 - CLEARLY:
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
        rule, sure = self._rules.read(words, listening.rule_sets, exact=playing) or (None, False)
        if rule is None or (playing and people and isinstance(rule, intents.UnclearRule)):
            return guesses
        # A rule that is fully understood may resemble a no, or a claim: "no social", "without Hamburger".
        resembles = (intents.GoOn, intents.Answer, intents.Move, intents.Correct) if sure else ()
        rivals = (guess for guess in guesses if not isinstance(guess.intent, resembles))
        rival = max((guess.probability for guess in rivals), default=0.0)
        if sure and rival < (CLEARLY if isinstance(rule, intents.Rules) else 1 - UNSURE):
            return [Guess(rule, 1.0)]
        talk = 0.0 if listening.addressed else judged.labels[TALK]
        return [*guesses, Guess(rule, min(UNSURE, 1 - rival - talk))]

    def _with_namesakes(self, intent: Intent, listening: Listening) -> Intent:
        if not isinstance(intent, intents.WithGuests):
            return intent
        others = list(listening.names)
        if isinstance(intent, intents.Rename):
            others = [name for name in others if name != intent.name] if intent.name else others[:-1]
        return replace(intent, alike=self._names.alike(intent.guests, others))
