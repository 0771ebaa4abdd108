"""The one arbiter between plain phrases, house rules and the players' own words. It gives no verdicts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

from rapidfuzz import fuzz

from voice_mia import paths
from voice_mia.language import grammar
from voice_mia.language.address import Address, WakeWord
from voice_mia.language.learned import model
from voice_mia.language.learned.own_words import UNSURE, Guess, OwnWords, Sorted
from voice_mia.language.learned.purposes import TALK
from voice_mia.language.learned.tokens import Mention
from voice_mia.language.mood import Mood, Moods
from voice_mia.language.names import Names
from voice_mia.language.phrases import Match, Phrases
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.slots import Slots
from voice_mia.language.words import Word, fold, split, squash, written
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import Reading

MAX_CHARACTERS = 300
CLEARLY = 0.85  # with this probability, the model overrules a reading that takes any words
LIKE_OUR_WORDS = 85


class Reader:
    def __init__(self, language: str) -> None:
        words = self.grammar = grammar.load(language)
        fitted = model.Model.load(paths.GRAMMARS / language / model.FILE)
        self._ordinary = fitted.vocabulary | set(map(fold, words.words["common"]))
        self._ordinary |= {key for said in words.listed("meier_kinds") for key in said}
        self._names, self._rules = Names(words), RuleWordings(words, self._ordinary)
        slots = Slots(words, self._names, self._rules)
        self.phrases = Phrases(words, slots, self._ordinary)
        self._own_words = OwnWords(words, self._names, slots, fitted)
        self._wake, self._moods = WakeWord(words, self.phrases.nearest), Moods(words)
        self.interpret = lru_cache(maxsize=256)(self._interpret)

    def read(self, utterance: Utterance, listening: Listening) -> list[Reading]:
        """Each meaning once, with the probability of all the hypotheses that have it."""
        pools: dict[object, list[Reading]] = defaultdict(list)
        unclear = []
        for n, (text, heard) in enumerate(sorted(utterance.hypotheses, key=lambda each: -each.probability)):
            for reading in self.interpret(text, listening):
                intent, weighed = reading.intent, replace(reading, probability=heard * reading.wording)
                if not isinstance(intent, intents.Unclear):
                    pools[type(intent) if intent.own_words else intent].append(weighed)
                elif n == 0:
                    unclear.append(weighed)
        if utterance.too_long:
            unclear += self._too_long(listening.addressed, listening)
        if utterance.damaged and utterance.call_sized and Scope.PAUSED not in listening.scopes:
            unclear.append(Reading(intents.Missed(), 1.0, text=utterance.text))
        readings = [*map(_pooled, pools.values()), *unclear]
        return [replace(each, ours=self._ours(each, utterance.over, listening)) for each in readings]

    def unfinished(self, text: str, listening: Listening) -> bool:
        """Whether the speaker has probably only paused, as in "sixty ... four"."""
        words, address = self._wake.remove(split(text[:MAX_CHARACTERS]))
        if self.phrases.waits_for_more(words):
            return True
        readings = (each for each in self.interpret(text, listening) if each.wording > UNSURE or each.plain)
        if any(not isinstance(each.intent, intents.Unknown | intents.Attention) for each in readings):
            return False
        return address is Address.CALLED or self.phrases.begun(words, listening)

    def _ours(self, reading: Reading, ours: Sequence[str], listening: Listening) -> bool:
        """What gets past the echo canceller is a piece of what the referee has just said."""
        if not ours:
            return False
        meant = [each.intent for text in ours for each in self.interpret(text, listening)]
        words, our_words = squash(reading.text), squash("".join(ours))
        if value := intents.value_of(reading.intent):
            return value in map(intents.value_of, meant) or words in our_words
        return reading.intent in meant or fuzz.partial_ratio(words, our_words) > LIKE_OUR_WORDS

    def _too_long(self, addressed: bool, listening: Listening) -> list[Reading]:
        wanted = addressed or listening.scopes & {Scope.SETUP, Scope.DICTATION}
        return [Reading(intents.TooLong(), 1.0)] if wanted and Scope.PAUSED not in listening.scopes else []

    def _interpret(self, text: str, listening: Listening) -> tuple[Reading, ...]:
        """What one text may mean, likeliest first."""
        words, address = self._wake.remove(split(text[: MAX_CHARACTERS + 1]))
        called = address is Address.CALLED or listening.addressed
        if len(text) > MAX_CHARACTERS:
            return tuple(replace(each, text=text) for each in self._too_long(called, listening))
        again = bool(words) and listening.addressed
        listening = replace(listening, addressed=called or address is Address.IN_PASSING)
        question_mark = text.rstrip(" !\"'”").endswith("?")
        mood = self._moods.of(words, question_mark, frozenset(map(fold, listening.names)))
        if called and mood is Mood.TELLING and Scope.DICTATION not in listening.scopes:
            words = self._moods.without_reason(words)
        match = self._phrase(words, question_mark, listening)
        if match:
            wondering = (
                mood is Mood.WONDERING
                and isinstance(match.intent, intents.Request)
                and not match.intent.aside
            )
            guesses = [Guess(match.intent, 1.0 if match.sure and not wondering else UNSURE)]
        elif all(word.key in self.grammar.fillers for word in words):
            guesses = (
                [Guess(intents.Attention(), 1.0)]
                if called and not again and Scope.PAUSED not in listening.scopes
                else []
            )
        else:
            guesses = self._in_own_words(words, question_mark, mood, called, listening)
        said = Reading(
            Intent(),
            0.0,
            0.0,
            text,
            written(words),
            called or bool(match and match.told),
            bool(match),
            bool(match and match.cost),
        )
        return tuple(
            replace(
                said,
                intent=self._with_namesakes(intent, listening),
                probability=probability,
                wording=probability,
            )
            for intent, probability in guesses
        )

    def _phrase(self, words: tuple[Word, ...], question_mark: bool, listening: Listening) -> Match | None:
        """The plain phrase that the words are, unless they are better explained otherwise."""
        # In answer to "which shall we keep?", "the bee" is a rule and no claim.
        choice, sure = (listening.choices and self._rules.read(words, ())) or (None, False)
        if isinstance(choice, intents.Rules) and dict(choice.settings).keys() & set(listening.choices):
            return Match(choice, sure)
        match = self.phrases.match(words, listening)
        if match is None:
            return None
        intent = match.intent
        if (
            isinstance(intent, intents.Claim)
            and intent.value == listening.round.standing
            and not intent.variant
        ):
            return None if match.cost or question_mark else match  # a player who is thinking aloud
        # A rule can be named like a value or a guest: "no Hamburger", "add swimming".
        about_rules = listening.addressed and isinstance(intent, intents.Correct | intents.Join)
        if isinstance(intent, intents.Names):
            if not intent.variant and self._only_talk(words, listening):
                return None
            about_rules = sum(
                word.key not in self.grammar.fillers for word in words
            ) > 1 and not self._a_list(words, intent)
        rule = self._rules.read(words, listening.rule_sets) if about_rules else None
        return Match(*rule) if rule and rule[1] and isinstance(rule[0], intents.Rules) else match

    def _a_list(self, words: tuple[Word, ...], names: intents.Names) -> bool:
        """Whether guests are being listed, some of whom may be called as rules are."""
        return all(fold(guest) in self._names.first | self._names.also_words for guest in names.guests)

    def _only_talk(self, words: tuple[Word, ...], listening: Listening) -> bool:
        """Any few words fit the phrase for a list of names, but ordinary ones in a row are no such list."""
        if len(words) < 2 or any(word.after_break or word.key not in self._ordinary for word in words[1:]):
            return False
        return self._own_words.sort(words, False, Mood.TELLING, listening).labels[TALK] > CLEARLY

    def _in_own_words(
        self, words: tuple[Word, ...], question_mark: bool, mood: Mood, called: bool, listening: Listening
    ) -> list[Guess]:
        scopes = listening.scopes
        if mood is Mood.RETRACTED and listening.addressed:
            return [] if Scope.PAUSED in scopes else [Guess(intents.Hush("never_mind"), 1.0)]
        free = listening.addressed or scopes & {Scope.SETUP, Scope.DICTATION, Scope.ANSWER}
        if not free and self.phrases.out_of_place(words, listening):
            return []
        if Scope.SETUP in scopes and self.phrases.too_early(words, listening):
            return [Guess(intents.Unknown("overheard"), 1.0)]
        sentence = self._own_words.sort(words, question_mark, mood, listening)
        kinds = self.phrases.open_kinds(scopes, listening.rules, listening.addressed)
        guesses = [
            self._with_topic(guess, words) for guess in self._own_words.guesses(sentence, kinds, listening)
        ]
        if intents.Explain in kinds and sentence.labels["explain"] > 1 - CLEARLY:
            topic = self._rules.topic(words, len(words))
            if topic or listening.addressed:
                guesses.append(
                    Guess(
                        intents.Explain(topic) if topic else intents.HowToPlay(), sentence.labels["explain"]
                    )
                )
        if mood is not Mood.ASKING and (
            Scope.SETUP in scopes or (listening.addressed and Scope.GAME in scopes)
        ):
            guesses = self._with_rules(guesses, words, sentence, listening)
        if mood is Mood.WONDERING:
            guesses = [
                Guess(i, min(p, UNSURE) if isinstance(i, intents.Request) and not i.aside else p)
                for i, p in guesses
            ]
        answer = self.phrases.opening_answer(words, listening) if Scope.SETUP not in scopes else None
        if answer and all(guess.probability < UNSURE for guess in guesses):
            guesses = [Guess(answer, UNSURE), *(guess for guess in guesses if guess.intent != answer)]
        guesses.sort(key=lambda guess: -guess.probability)
        if Scope.DICTATION in scopes and len(words) > 1 and mood is not Mood.ASKING:
            clear = (
                guesses
                and guesses[0].probability > CLEARLY
                and not isinstance(guesses[0].intent, intents.Answer)
            )
            return guesses if clear else [Guess(intents.TableRule(written(words)), 1.0)]
        if called and Scope.PAUSED not in scopes:
            guesses.append(Guess(intents.Unknown("rule" if sentence.labels["rules"] > UNSURE else ""), 1.0))
        elif Scope.NAMES in scopes or (Scope.SETUP in scopes and sentence.labels[TALK] < CLEARLY):
            guesses.append(Guess(intents.Unknown("overheard"), 1.0))
        return guesses

    def _with_topic(self, guess: Guess, words: tuple[Word, ...]) -> Guess:
        if not isinstance(guess.intent, intents.RulesInForce):
            return guess
        asked = self._rules.read(words, ())
        # "Yes" and "no" are said only of a question whose every word is understood.
        if asked and asked[1] and isinstance(asked[0], intents.Rules) and not asked[0].variant:
            return guess._replace(intent=intents.RulesInForce("one", asked[0].settings))
        topic = self._rules.topic(words, len(words))
        return guess._replace(
            intent=intents.RulesInForce("one", topic=topic) if topic else intents.RulesInForce()
        )

    def _with_rules(
        self, guesses: list[Guess], words: tuple[Word, ...], sentence: Sorted, listening: Listening
    ) -> list[Guess]:
        """The model judges whether rules are meant, and their own wordings tell which."""
        # No rule is about one player, though a player may be called as a rule is.
        personal = any(
            t.mention in (Mention.PLAYER, Mention.STRANGER) and t.key not in self._rules.vocabulary
            for t in sentence.tokens
        )
        playing = Scope.GAME in listening.scopes
        rule = None if personal and playing else self._rules.read(words, listening.rule_sets, exact=playing)
        if rule is None:
            return guesses
        rivals = (
            guess
            for guess in guesses
            if not (rule[1] and isinstance(guess.intent, intents.GoOn | intents.Answer))
        )
        rival = max((guess.probability for guess in rivals), default=0.0)
        if rule[1] and rival < (CLEARLY if isinstance(rule[0], intents.Rules) else 1 - UNSURE):
            return [Guess(rule[0], 1.0)]
        return [
            *guesses,
            Guess(rule[0], min(UNSURE, 1 - rival - sentence.labels[TALK] * (not listening.addressed))),
        ]

    def _with_namesakes(self, intent: Intent, listening: Listening) -> Intent:
        if not isinstance(intent, intents.WithGuests):
            return intent
        others = list(listening.names)
        if isinstance(intent, intents.Rename):
            others = [name for name in others if name != intent.name] if intent.name else others[:-1]
        return replace(intent, alike=self._names.alike(intent.guests, others))


def _pooled(readings: Sequence[Reading]) -> Reading:
    best = max(readings, key=lambda each: each.probability)
    total = sum(each.probability for each in readings)
    heard = sum(each.probability / each.wording for each in readings if each.wording)
    return replace(best, probability=total, wording=total / heard if heard else 0.0)


@cache
def reader(language: str) -> Reader:
    return Reader(language)
