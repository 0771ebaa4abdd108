"""All that one text may mean: as a plain phrase, as house rules, in the players' own words, or as talk."""

from collections.abc import Sequence
from dataclasses import replace

from voice_mia.game.dice import MEIER
from voice_mia.language.address import Address, WakeWord
from voice_mia.language.grammar import Grammar
from voice_mia.language.guessing import CLEARLY, Guessing, Saying, beyond
from voice_mia.language.learned.filling import LIKELY
from voice_mia.language.learned.heads import Heads
from voice_mia.language.learned.own_words import Guess, OwnWords, Sorted, unless
from voice_mia.language.learned.purposes import TALK, is_call, sort_of_talk
from voice_mia.language.learned.tokens import Mention
from voice_mia.language.mood import Mood, Moods
from voice_mia.language.names import Names
from voice_mia.language.own_rules import OwnRules
from voice_mia.language.person import Persons
from voice_mia.language.phrases import Match, Phrases
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.slots import Slots
from voice_mia.language.wishes import Wishes
from voice_mia.language.words import Word, fold, split, written
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import IN_PASSING, About, Loose, Mentions, Reading

MAX_CHARACTERS = 300
_RULES = intents.Rules, intents.UnclearRule, intents.OwnRule, intents.OnTerms


def too_long(called: bool, listening: Listening) -> Intent | None:
    wanted = called or listening.scopes & {Scope.SETUP, Scope.DICTATION}
    return intents.TooLong() if wanted and Scope.PAUSED not in listening.scopes else None


class Interpreter:
    def __init__(self, grammar: Grammar, fitted: Heads) -> None:
        self._grammar, self._fillers = grammar, grammar.fillers
        self._ordinary = fitted.vocabulary | set(map(fold, grammar.words["common"]))
        self._ordinary |= {key for said in grammar.listed("meier_kinds") for key in said}
        self._names, self._rules = Names(grammar), RuleWordings(grammar, self._ordinary)
        slots = Slots(grammar, self._names, self._rules)
        self.phrases = Phrases(grammar, slots, self._ordinary)
        self._own_words = OwnWords(grammar, self._names, slots, fitted)
        self._guessing = Guessing(grammar, self._names, self._rules, self.phrases, self._own_words)
        self._own_rules = OwnRules(grammar, self.phrases, self._rules)
        self.wake, self._moods = WakeWord(grammar, self.phrases.nearest), Moods(grammar)
        self._persons, self._wishes = Persons(grammar), Wishes(grammar, self.phrases, self._part)

    def interpret(self, text: str, listening: Listening) -> tuple[Reading, ...]:
        """Likeliest first, and last what the text is if none of those: talk, or not understood."""
        words, address = self.wake.remove(split(text[: MAX_CHARACTERS + 1]))
        called = address is Address.CALLED or listening.addressed
        if Scope.GAME in listening.scopes and not called:
            words = self._grammar.in_standard_spelling(words, listening.names)
        if len(text) > MAX_CHARACTERS:
            return (Reading(too_long(called, listening), text=text),)
        if listening.scopes & {Scope.GAME, Scope.SETUP} and (rule := self._own_rules.announced(words)):
            return self._as_a_rule(text, rule, called, listening)
        listening = replace(listening, addressed=called or address is Address.IN_PASSING)
        question_mark = text.rstrip(" !\"'”").endswith("?")
        mood = self._moods.of(words, question_mark, frozenset(map(fold, listening.names)))
        if called and mood is Mood.TELLING and Scope.DICTATION not in listening.scopes:
            words = self._moods.without_reason(words)
            words = self._wishes.without_a_lead(words, listening) if Scope.GAME in listening.scopes else words
        saying = Saying(words, question_mark, mood, called)
        match = self._phrase(saying, listening)
        judged = self._own_words.sort(words, question_mark, mood, listening)
        saying = saying._replace(question_mark="?" in text) if match else saying  # only fillers follow it
        if (
            not match
            and address is Address.CALLED
            and self._guessing.no_words(words)
            and Scope.PAUSED not in listening.scopes
        ):
            match = Match(intents.Attention())
        guesses, otherwise = (
            ([_guess(match)], None) if match else self._guessing.in_own_words(saying, judged, listening)
        )
        any_words = not match or match.intent.own_words
        wished = any_words and called and mood is Mood.TELLING
        if wished and (later := self._wishes.for_later(words, listening)):
            match, guesses, otherwise = None, [later], intents.Unknown("later")
        elif any_words and (whole := self._as_a_whole(saying, guesses, otherwise, listening)):
            match = None
            guesses, otherwise = ([], whole) if isinstance(whole, intents.Unknown) else ([Guess(whole)], None)
        if mood is Mood.WONDERING:
            guesses = [
                each._replace(loose=Loose.WORDS) if _an_order(each.intent) else each for each in guesses
            ]

        mentions = _mentions(text, saying, judged, listening, self._persons.about(words))
        mentions = replace(mentions, meier_word=self._meier_word(judged))
        if mentions.about is About.ME:
            guesses = [each._replace(intent=_of_the_speaker(each.intent)) for each in guesses]
        if mentions.about is About.ME and mood is Mood.TELLING and not match:
            told = self.phrases.match(words, replace(listening, addressed=True))
            mentions = replace(mentions, if_addressed=told.intent if told and told.sure else None)
        said = Reading(None, 1.0, text, written(words), called, mentions=mentions)
        if match:
            said = replace(said, addressed=called or match.told, plain=True, padded=bool(match.cost))
        elif listening.by_the_book and not (len(words) > 1 and self._guessing.no_words(words)):
            said = replace(said, of_the_manual=self._of_the_manual(words, listening))
        readings = [
            replace(said, intent=self._with_namesakes(intent, listening), wording=probability, loose=loose)
            for intent, probability, loose in map(_unless_backwards, guesses)
        ]
        return (*readings, _rest(replace(said, intent=otherwise), readings, listening))

    def _meier_word(self, judged: Sorted) -> str | None:
        """Not one that is a player's name too."""
        named = (token.key for token in judged.tokens if token.number == MEIER and not token.namesake)
        return next(
            (self._grammar.meier_words[key] for key in named if key in self._grammar.meier_words), None
        )

    def _as_a_rule(
        self, text: str, words: tuple[Word, ...], called: bool, listening: Listening
    ) -> tuple[Reading, ...]:
        """What is announced as a house rule gets a reply, also without the wake word."""
        listening, guess = replace(listening, addressed=True), self._part(words, listening)
        said = Reading(intents.Unknown("rule"), 1.0, text, written(words), addressed=True)
        if not (guess and isinstance(guess.intent, _RULES)):
            return (said,)
        loose = guess.loose or unless(called or Scope.SETUP in listening.scopes)
        reading = replace(said, intent=guess.intent, wording=guess.probability, loose=loose)
        return reading, _rest(said, [reading], listening)

    def _as_a_whole(
        self, saying: Saying, guesses: list[Guess], otherwise: Intent | None, listening: Listening
    ) -> Intent | None:
        if guesses and isinstance(guesses[0].intent, intents.Query):
            other_time = saying.called and self._wishes.of_another_time(saying.words)
            return intents.Unknown("question") if other_time else None
        if saying.mood in (Mood.ASKING, Mood.RETRACTED):
            return None
        if Scope.NAMES in listening.scopes and not saying.called:  # or "forget Ben" would seat him
            told = self._part(saying.words, replace(listening, scopes=frozenset({Scope.GAME, Scope.CLAIM})))
            if told and isinstance(told.intent, intents.Forget) and told.probability > LIKELY:
                return told.intent
        return self._wishes.instead(saying.words, saying.called, guesses, otherwise, listening)

    def _part(self, words: tuple[Word, ...], listening: Listening) -> Guess | None:
        """What a part of a sentence would mean if it were all."""
        listening = replace(
            listening, addressed=True, scopes=listening.scopes - {Scope.ANSWER, Scope.DICTATION, Scope.NAMES}
        )
        saying = Saying(words, False, Mood.TELLING, True)
        if (match := self._phrase(saying, listening)) and not isinstance(match.intent, intents.Names):
            return _guess(match)
        judged = self._own_words.sort(words, False, Mood.TELLING, listening)
        guesses, otherwise = self._guessing.in_own_words(saying, judged, listening)
        best = max(guesses, key=lambda each: each.probability, default=None)
        if self._wishes.put_off(words, best and best.intent, listening):
            return Guess(intents.Unknown("later"))
        rest = Guess(otherwise, beyond(judged)) if otherwise else None
        return max(filter(None, (best, rest)), key=lambda each: each.probability, default=None)

    def _of_the_manual(self, words: tuple[Word, ...], listening: Listening) -> bool:
        """Any few words fit the phrase for a list of names."""
        return (self._rules.read(words, listening.rule_sets) or (None, False))[1] or any(
            not isinstance(each, intents.Names) or self._guessing.all_first_names(each)
            for each in self.phrases.in_any_place(words, listening)
        )

    def _phrase(self, saying: Saying, listening: Listening) -> Match | None:
        """The plain phrase that the words are, unless they are better explained otherwise."""
        words = saying.words
        # In answer to "which shall we keep?", "the bee" is a rule and no claim.
        choice, sure = (listening.choices and self._rules.read(words, ())) or (None, False)
        if isinstance(choice, intents.Rules) and dict(choice.settings).keys() & set(listening.choices):
            return Match(choice, sure)
        match = self.phrases.match(words, listening)
        if (
            len(listening.choices) == 1
            and not (match and isinstance(match.intent, intents.Answer | intents.Call))
            and (value := self._rules.value_of(listening.choices[0], words))
        ):
            return Match(value)
        if match is None or isinstance(match.intent, intents.OwnRule | intents.Names):
            own = self._own_rule(saying, listening)
            match = (
                Match(own) if own else match if match and isinstance(match.intent, intents.Names) else None
            )
        if match is None:
            return None
        # A rule can be named like a value or a guest: "no Hamburger", "add swimming".
        about_rules = listening.addressed and isinstance(match.intent, intents.Correct | intents.Join)
        match match.intent:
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

    def _own_rule(self, saying: Saying, listening: Listening) -> Intent | None:
        if not (listening.addressed or Scope.SETUP in listening.scopes) or saying.mood in (
            Mood.ASKING,
            Mood.RETRACTED,
        ):
            return None
        judged = self._own_words.sort(saying.words, saying.question_mark, saying.mood, listening)
        like_a_rule = judged.labels.get("rules", 0) + beyond(judged) > 1 - CLEARLY
        return self._own_rules.read(saying.words, listening, anywhere=like_a_rule)

    def _only_talk(self, words: tuple[Word, ...], listening: Listening) -> bool:
        """Any few words fit the phrase for a list of names, but ordinary ones in a row are no such list."""
        named = (word.key not in self._ordinary or word.key in self._names.first for word in words[1:])
        if len(words) < 2 or any(named) or any(word.after_break for word in words[1:]):
            return False
        return self._own_words.sort(words, False, Mood.TELLING, listening).labels[TALK] > CLEARLY

    def _with_namesakes(self, intent: Intent, listening: Listening) -> Intent:
        if not isinstance(intent, intents.WithGuests):
            return intent
        others = list(listening.names)
        if isinstance(intent, intents.Rename):
            others = [name for name in others if name != intent.name] if intent.name else others[:-1]
        return replace(intent, alike=self._names.alike(intent.guests, others))


def _guess(match: Match) -> Guess:
    """In a plain phrase, only a player's name can make a value unsure."""
    namesake = not match.sure and getattr(match.intent, "form", None) is intents.Form.NAME
    return Guess(match.intent, loose=Loose.NAMESAKE if namesake else unless(match.sure))


def _unless_backwards(guess: Guess) -> Guess:
    claims = isinstance(guess.intent, intents.Claim | intents.Lifted | intents.Correct)
    backwards = claims and getattr(guess.intent, "form", None) is intents.Form.BACKWARDS
    return guess._replace(loose=Loose.BACKWARDS) if backwards else guess


def _of_the_speaker(intent: Intent) -> Intent:
    return replace(intent, mine=True) if isinstance(intent, intents.Neighbour) else intent


def _an_order(intent: Intent) -> bool:
    return (
        isinstance(intent, intents.Request) and not intent.aside and not isinstance(intent, intents.TableRule)
    )


def _mentions(
    text: str, saying: Saying, judged: Sorted, listening: Listening, about: About | None
) -> Mentions:
    return Mentions(
        frozenset(token.number for token in judged.tokens if token.mention is Mention.VALUE),
        frozenset(token.name for token in judged.tokens if token.mention is Mention.PLAYER),
        judged.die,
        saying.question_mark,
        sum(p for label, p in judged.labels.items() if is_call(label) and Scope.GAME in listening.scopes),
        judged.moments,
        judged.sequels,
        sort_of_talk(judged.tokens),
        about,
        "?" in text,
    )


def _rest(rest: Reading, readings: Sequence[Reading], listening: Listening) -> Reading:
    """A loose reading leaves it whole, as it may be quite wrong. So do calls, which `mentions` weigh."""
    sure = [each for each in readings if not each.loose]
    in_play = Scope.GAME in listening.scopes
    backwards = listening.by_the_book and any(each.loose is Loose.BACKWARDS for each in readings)
    if rest.plain and (sure or backwards):
        return replace(rest, wording=IN_PASSING)
    if rest.plain:
        return replace(rest, plain=False, intent=intents.Unknown() if rest.addressed and in_play else None)
    taken = sum(each.wording for each in sure if not (in_play and intents.is_call(each.intent)))
    return replace(rest, wording=max(0.0, 1 - taken))
