"""A request is carried out only when all of it is explained: its time, its condition and its second half."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from voice_mia.game.house_rules import LIMITS
from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.filling import CLEAR, LIKELY
from voice_mia.language.learned.own_words import Guess
from voice_mia.language.phrases import Phrases
from voice_mia.language.words import Word, fold, places, split
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent, Unknown, Until
from voice_mia.messages.listening import Listening, Scope

Words = tuple[Word, ...]

BEYOND = 0.6  # the probability from which a part of a sentence is a wish that can't be granted
MOST_CUTS = 6
SHORTEST_LEAD = 3  # words
END_OF_A_NAME = 2  # words, as in "Anna and the boys"
# A correction is about the past, whatever times it names, and the others are made of the table's own words.
_ANY_WORDS = intents.Correct, intents.TableRule, intents.Names, intents.Rename, intents.OwnRule
_WAIT_FOR_THE_ROUND = intents.Rules, intents.Join, intents.ComeBack, intents.Swap, intents.PlayWithUs
_BEYOND = Unknown("request"), Unknown("later"), Unknown("rule")
_TIMES: dict[str, Until] = {"next_round": "next_round", "after_round": "round", "next_game": "game"}
_ANSWERS = intents.Yes, intents.No, intents.Rematch, intents.GoOn


class Halves(NamedTuple):
    first: Words
    join: tuple[str, ...]  # such as "and"; none for a mere pause
    second: Words


class Wishes:
    def __init__(
        self, grammar: Grammar, phrases: Phrases, read: Callable[[Words, Listening], Guess | None]
    ) -> None:
        """`read` gives the likeliest meaning of a part of a sentence, as if it were all."""
        self._phrases, self._read = phrases, read
        self._later, self._conditions = grammar.listed("later"), grammar.listed("conditions")
        self._next_round = grammar.listed("next_round") | grammar.listed("after_round")
        self._next_game = grammar.listed("next_game")
        self._times: dict[tuple[str, ...], Until] = {
            said: until for name, until in _TIMES.items() for said in grammar.listed(name)
        }
        self._so, self._playing_it_out = grammar.listed("so"), grammar.listed("playing_it_out")
        self._now, self._joins, self._but = map(grammar.listed, ("now", "joins", "but"))
        subjects = ("subjects", "me", "another", "articles", "pointers", "because", "negations")
        self._subjects = {said[0] for kind in subjects for said in grammar.listed(kind)}

    def instead(
        self, words: Words, called: bool, guesses: list[Guess], otherwise: Intent | None, listening: Listening
    ) -> Intent | None:
        """What the whole sentence means, if the guesses leave a part of it out."""
        scopes, best = listening.scopes, guesses[0] if guesses else None
        intent = best and best.intent
        if isinstance(intent, intents.SaveRules):
            name = split(intent.text)
            if any(len(each.second) > END_OF_A_NAME for each in self._halves(name)):
                return Unknown("half")
            later = len(name) > END_OF_A_NAME and self.put_off(name[1:], intent, listening)
            return Unknown("later") if later else None
        if isinstance(intent, _ANY_WORDS) or Scope.PAUSED in scopes:
            return None
        wishes = [each.intent for each in guesses if isinstance(each.intent, intents.Request)]
        rules = next((each for each in guesses if isinstance(each.intent, intents.Rules)), None)
        asked = scopes & {Scope.REMATCH, Scope.NEW_GAME} or (Scope.SETUP in scopes and not rules)
        if asked and (both := self._after_an_answer(words, listening)):
            return both
        if not (called or (wishes and Scope.SETUP in scopes)):
            return None
        if best and not isinstance(intent, intents.Request) and best.probability > LIKELY:
            return None
        sure = rules and (not rules.loose or _a_limit(rules.intent))
        wish = rules.intent if rules and sure else wishes[0] if wishes else None
        if (wish or otherwise == Unknown("request")) and self.put_off(words, wish, listening):
            return Unknown("later")
        if rules and not rules.loose:
            return None
        return self._with_a_second_half(words, None if rules else wish, listening)

    def without_a_lead(self, words: Words, listening: Listening) -> Words:
        """A reason may come first, as in "I've got a train, so we stop in half an hour"."""
        cuts = (
            at
            for at, word in enumerate(words[:-1])
            if at >= SHORTEST_LEAD and (word.after_stop or (word.after_break and (word.key,) in self._so))
        )
        if not (cut := max(cuts, default=0)):
            return words
        lead, rest = words[:cut], words[cut:]
        guesses = filter(None, (self._read(rest, listening), self.for_later(rest, listening)))
        wish = next((each for each in guesses if _is_a_wish(each) and not each.loose), None)
        if not wish or self.put_off(lead, wish.intent, listening):
            return words
        other = self._read(lead, listening)
        remark = not other or other.loose or other.probability < LIKELY or isinstance(other.intent, Unknown)
        return rest if remark and self._named(lead, listening) <= self._named(rest, listening) else words

    def _named(self, words: Words, listening: Listening) -> set[str]:
        said = {word.key.removesuffix("s") for word in words}
        return {name for name in listening.names if fold(name).removesuffix("s") in said}

    def for_later(self, words: Words, listening: Listening) -> Guess | None:
        """A request that can wait, with the round or the game that it is put off to."""
        said = tuple(word.key for word in words)
        if Scope.GAME not in listening.scopes:
            return None
        if not (place := next(places(said, self._times), None)):
            return self._after_playing_it_out(words, listening)
        rest, until = (
            (*words[: place.start], *words[place.stop :]),
            self._times[said[place.start : place.stop]],
        )
        further = any(
            set(other) - set(place) for other in places(said, self._later)
        )  # "after the next round"
        if not rest or further or not (guess := self._read(rest, listening)):
            return None
        intent = guess.intent
        if guess.probability < LIKELY or self._with_a_second_half(rest, None, listening):
            return None
        if isinstance(intent, intents.Quit | intents.EndGame) and until != "game":
            intent = intents.LastRound()
        its_own_words = isinstance(intent, intents.Forfeit) and place.start > 1  # "buys the next round"
        who_starts = isinstance(intent, intents.Rules) and "starter" in dict(intent.settings)
        if not isinstance(intent, intents.CanWait) or its_own_words or (who_starts and until != "round"):
            return None
        return guess._replace(intent=replace(intent, until=until))

    def _after_playing_it_out(self, words: Words, listening: Listening) -> Guess | None:
        """As in "this is Ben's last round"."""
        if not any(places([word.key for word in words], self._playing_it_out)):
            return None
        guess = self._read(words, listening)
        if guess and isinstance(guess.intent, intents.Leave | intents.SitOut):
            return guess._replace(intent=replace(guess.intent, until="round"))
        return None

    def of_another_time(self, words: Words) -> bool:
        return any(places([word.key for word in words], self._later))

    def put_off(self, words: Words, intent: Intent | None, listening: Listening) -> bool:
        """Whether it is wanted at another time than the referee would do it, or on a condition."""
        said = [word.key for word in words]
        if isinstance(intent, intents.Driver):  # whenever the drive is, the drinks stop now
            return False
        a_rule = isinstance(
            intent, intents.Rules | intents.UnclearRule | intents.PaysMore
        )  # each has its "if"
        for place in places(said.copy(), self._now | (self._conditions if a_rule else set())):
            said[place.start : place.stop] = [""] * len(place)
        marks = {*(() if _a_limit(intent) else self._later), *self._conditions}
        if listening.scopes.isdisjoint({Scope.OVER, Scope.SETUP}):
            marks |= set() if isinstance(intent, _WAIT_FOR_THE_ROUND) else self._next_round
            marks |= set() if isinstance(intent, intents.NewGame) else self._next_game
        return any(places(said, marks))

    def _with_a_second_half(self, words: Words, whole: Intent | None, listening: Listening) -> Intent | None:
        """Both requests, or that it can't do both. After a mere pause mostly comes the reason."""
        for halves in self._halves(words):
            bidding = self._without_a_subject(halves.second, listening)
            if not (halves.join or bidding):
                continue
            first, second = self._read(halves.first, listening), self._read(halves.second, listening)
            if not (first and second):
                continue
            if not halves.join:
                if _is_a_wish(first) and second.intent == Unknown("request"):
                    return Unknown("half")
                continue
            beyond = second.intent in _BEYOND and second.probability > BEYOND
            if (whole and beyond) or (
                _is_a_wish(first) and (beyond or (bidding and isinstance(second.intent, Unknown)))
            ):
                return Unknown("half")
            if _is_a_wish(first) and _is_a_wish(second) and _differ(first.intent, second.intent):
                catch = halves.join[:1] in self._but or isinstance(first.intent, intents.Pause)
                unsure = catch or first.loose or second.loose
                return Unknown("half") if unsure else intents.Both(first.intent, second.intent)
        return None

    def _without_a_subject(self, words: Words, listening: Listening) -> bool:
        """So an order begins: "order her a taxi"."""
        return len(words) > 2 and not self._named(words[:1], listening) and words[0].key not in self._subjects

    def _after_an_answer(self, words: Words, listening: Listening) -> Intent | None:
        """As in "yes, one more, but with two lives". In set-up, the answer counts even if the rest can't."""
        for halves in reversed([*self._halves(words)]):
            answer = self._phrases.match(halves.first, listening)
            if not (answer and isinstance(answer.intent, _ANSWERS)):
                continue
            if rest := self._read(halves.second, listening):
                says_more = not isinstance(rest.intent, (*_ANSWERS, intents.NewGame, intents.Quit))
                later = rest.intent == Unknown("later") and Scope.SETUP in listening.scopes
                if later or (says_more and _is_a_wish(rest) and not rest.loose):
                    return intents.Both(answer.intent, rest.intent)
            about_a_player = not set(map(fold, listening.names)).isdisjoint(
                each.key for each in halves.second
            )
            if halves.join[:1] in self._but and about_a_player and not isinstance(answer.intent, intents.No):
                return Unknown("half")
        return None

    def _halves(self, words: Words) -> Iterator[Halves]:
        said = tuple(word.key for word in words)
        joins = {place.start: place.stop for place in reversed([*places(said, self._joins)])}
        cuts = [at for at, word in enumerate(words) if at and (at in joins or word.after_break)]
        for at in cuts[:MOST_CUTS]:
            if second := words[(end := joins.get(at, at)) :]:
                yield Halves(words[:at], said[at:end], second)


def _a_limit(intent: Intent | None) -> bool:
    return (
        isinstance(intent, intents.Rules) and bool(intent.settings) and dict(intent.settings).keys() <= LIMITS
    )


def _is_a_wish(guess: Guess) -> bool:
    """A part such as "and wants to play" names nobody, and so only goes on with the other."""
    intent = guess.intent
    nobody = isinstance(intent, intents.AboutPlayer) and not intent.name
    nobody |= isinstance(intent, intents.AboutPlayers) and not intent.names
    nobody |= isinstance(intent, intents.Join) and not intent.guests
    request = isinstance(intent, intents.Request) and not isinstance(intent, _ANY_WORDS)
    part_of_a_rule = isinstance(intent, intents.UnclearRule) or (
        isinstance(intent, intents.Rules) and guess.loose
    )
    return request and guess.probability > CLEAR and not nobody and not part_of_a_rule


def _differ(one: Intent, other: Intent) -> bool:
    """The second half often says the first again."""
    about_people = isinstance(one, intents.AboutPlayers | intents.Join | intents.Manner)
    return type(one) is not type(other) or (one != other and about_people)
