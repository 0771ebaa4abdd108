"""A request is carried out only when all of it is explained. This finds what else a sentence asks for."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.filling import CLEAR, LIKELY
from voice_mia.language.learned.own_words import Guess
from voice_mia.language.words import Word, places
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening, Scope

Words = tuple[Word, ...]
BEYOND = 0.6  # the probability from which a part of a sentence is a wish that can't be granted
MOST_CUTS = 6
LONGEST_SURNAME = 2  # words, as in "Anna and the boys"
_WAIT_FOR_THE_ROUND = intents.Rules, intents.Join, intents.ComeBack, intents.Swap, intents.PlayWithUs


class Halves(NamedTuple):
    first: Words
    second: Words
    joined: bool  # by a word such as "and", and not just by a pause


def is_a_wish(intent: Intent | None) -> bool:
    """A correction is about the past, whatever times it names."""
    return isinstance(intent, intents.Request) and not isinstance(intent, intents.Correct | intents.TableRule)


def is_beyond(intent: Intent | None) -> bool:
    return isinstance(intent, intents.Unknown) and intent.variant in ("request", "later", "rule")


class Wishes:
    def __init__(self, grammar: Grammar, read: Callable[[Words, Listening], Guess | None]) -> None:
        """`read` gives the likeliest meaning of a part that is said to the referee."""
        self._read = read
        self._later, self._conditions = grammar.listed("later"), grammar.listed("conditions")
        self._next_round, self._next_game = grammar.listed("next_round"), grammar.listed("next_game")
        self._but = grammar.listed("but")
        self._now, self._joins = grammar.listed("now"), grammar.listed("joins")

    def put_off(self, words: Words, intent: Intent | None, listening: Listening) -> bool:
        """Whether it is wanted at another time than the referee would do it, or on a condition."""
        said = [word.key for word in words]
        for place in places(said, self._now):
            said[place.start : place.stop] = [""] * len(place)
        between_games = not listening.scopes.isdisjoint({Scope.OVER, Scope.SETUP})
        marks = set(self._later)
        marks |= set() if isinstance(intent, intents.Rules | intents.UnclearRule) else self._conditions
        marks |= set() if between_games or isinstance(intent, _WAIT_FOR_THE_ROUND) else self._next_round
        marks |= set() if between_games or isinstance(intent, intents.NewGame) else self._next_game
        return any(places(said, marks))

    def of_another_time(self, words: Words) -> bool:
        return any(places([word.key for word in words], self._later))

    def with_a_second_half(self, words: Words, whole: Intent | None, listening: Listening) -> Intent | None:
        """Both requests, or that it can't do both. None if the words ask for one thing at most."""
        for halves in self._halves(words):
            first, second = (self._read(each, listening) for each in halves[:2])
            if not (first and second):
                continue
            wishes = [
                each for each in (first, second) if is_a_wish(each.intent) and each.probability > LIKELY
            ]
            beyond = any(is_beyond(each.intent) and each.probability > BEYOND for each in (first, second))
            if beyond and (wishes or is_a_wish(whole)) and halves.joined and not is_beyond(first.intent):
                return intents.Unknown("half")
            if halves.joined and len(wishes) == 2 and _differ(first.intent, second.intent):
                sure = all(map(_sure, wishes)) and not isinstance(first.intent, intents.Pause)
                sure &= (words[len(halves.first)].key,) not in self._but  # that is a catch, and no second wish
                return intents.Both(first.intent, second.intent) if sure else intents.Unknown("half")
        return None

    def after_an_answer(
        self, words: Words, answers: Callable[[Words], Intent | None], listening: Listening
    ) -> Intent | None:
        """As in "yes, one more, but with two lives". The answer counts even if the rest can't be done."""
        for halves in reversed([*self._halves(words)]):
            if (answer := answers(halves.first)) and (rest := self._read(halves.second, listening)):
                if (
                    is_a_wish(rest.intent)
                    and _sure(rest)
                    and not isinstance(
                        rest.intent, intents.Rematch | intents.NewGame | intents.GoOn | intents.Quit
                    )
                ):
                    return intents.Both(answer, rest.intent)
                if rest.intent == intents.Unknown("later") and Scope.SETUP in listening.scopes:
                    return intents.Both(answer, rest.intent)
        return None

    def runs_on(self, name: Words) -> bool:
        """Whether what was taken for a name goes on into another sentence."""
        return any(len(halves.second) > LONGEST_SURNAME for halves in self._halves(name))

    def _halves(self, words: Words) -> Iterator[Halves]:
        joins = {
            place.start: len(place)
            for place in reversed([*places([each.key for each in words], self._joins)])
        }
        cuts = [at for at, word in enumerate(words) if at and (at in joins or word.after_break)]
        for at in cuts[:MOST_CUTS]:
            if second := words[at + joins.get(at, 0) :]:
                yield Halves(words[:at], second, at in joins)


def _sure(guess: Guess) -> bool:
    unnamed = () in (getattr(guess.intent, key, None) for key in ("names",)) or (
        getattr(guess.intent, "name", "") is None and isinstance(guess.intent, intents.AboutPlayer)
    )
    return guess.probability > CLEAR and not guess.loose and not unnamed


def _differ(one: Intent, other: Intent) -> bool:
    """The second half often says the first again, with "he" for the name."""
    if type(one) is not type(other):
        return True
    players: Sequence[object] = [
        getattr(each, "names", None) or getattr(each, "guests", None) for each in (one, other)
    ]
    return one != other and (all(players) or isinstance(one, intents.Manner))
