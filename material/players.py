"""Simulated players, who play a written game to the referee and answer it as their habits are."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from material import games
from material.games import Game, Row
from material.room import Room
from material.sayings import Sayings
from voice_mia.game.history import History
from voice_mia.game.state import Lift, State
from voice_mia.language.reader import Reader, reader
from voice_mia.messages import intents
from voice_mia.messages.inputs import GUEST, Utterance
from voice_mia.messages.readings import Decision
from voice_mia.referee.conversation import Manner, Playing
from voice_mia.referee.following.belief import Option
from voice_mia.referee.plan import Plan
from voice_mia.referee.questions import WhatClaim
from voice_mia.referee.scopes import listening
from voice_mia.table import Reply, Table

TRIES = 4
NOISES = 0.25  # dice and coughs, in place of the remarks of a quiet table

Truth = Callable[[Option], bool]


class Shaking(NamedTuple):
    rolled: float  # how often the dice are heard before a claim
    fiddled: float  # and they or the like before anything else
    early: float  # how often a remark comes between the roll and the claim, and then another


@dataclass(frozen=True)
class Habits:
    repairs: float = 0.0  # how often they put a mistake right at once
    confirms: float = 1.0  # how often they say yes to a question about what was just said
    denies: float = 0.0  # how often they answer any other question
    aloud: bool = False
    clarity: float = 0.0  # of their voices, as a room has it
    drowned: float = 0.0  # of their calls
    plain: float = 0.0  # the part of their calls in which a plain phrase replaces the written words
    quiet: bool = False  # they don't talk
    one_caller: bool = False
    cup: Shaking | None = None  # where it can be heard


class Rehearsal(Table):
    """A table that can be put right behind the referee's back, so that each round starts from the truth."""

    def __init__(self, game: Game, own_reader: Reader | None = None) -> None:
        self._own_reader = own_reader or reader(game.language)
        super().__init__(Manner(game.language))
        self.open(game.start.players, game.start.rules)

    @property
    def reader(self) -> Reader:
        return self._own_reader

    def settle(self) -> None:
        self._conversation = replace(self._conversation, accounts=())

    def put_right(self, history: History) -> None:
        self._conversation = replace(
            self._conversation, history=history, accounts=(), question=None, mode=Playing()
        )


class Players:
    """`counts` has what a benchmark needs."""

    def __init__(self, game: Game, table: Rehearsal, habits: Habits, random: Random) -> None:
        self._game, self._table, self._habits, self._random = game, table, habits, random
        self._sayings = Sayings(game.language, random)
        self._room = Room(self._sayings, random, habits.aloud, habits.clarity)
        self._truth, self._at, self._after_talk = table.conversation.history, 0.0, False
        self._rolled = False  # since the last utterance
        self.counts: Counter[str] = Counter()

    @property
    def _announced(self) -> State:
        return self._table.conversation.state

    def play(self) -> None:
        unchecked, rolls = False, set(self._rolls())
        for n, row in enumerate(self._game.rows):
            if row.moves_the_game and unchecked:
                self._check()
            unchecked = row.after.state.seats != row.before.state.seats or (
                unchecked and not row.moves_the_game
            )
            self._before(row)
            self._rolled |= n in rolls
            self._row(row)
        self._check()
        self.counts.update({"games": 1, "right games": self.counts["rounds"] == self.counts["right rounds"]})

    def _rolls(self) -> Iterator[int]:
        """The rows before which the dice are heard."""
        rows, cup, random = self._game.rows, self._habits.cup, self._random
        for n, row in enumerate(rows):
            if cup and row.kind in ("claim", "low") and random.random() < cup.rolled:
                while n and rows[n - 1].kind == games.TALK and random.random() < cup.early:
                    n -= 1
                yield n

    def _before(self, row: Row) -> None:
        """For whatever is said that the game doesn't have."""

    def _check(self) -> None:
        """By the next round's first call, the right player must have paid."""
        right = self._announced.seats == self._truth.state.seats
        self.counts.update({"rounds": 1, "right rounds": right})
        if not right:
            self._table.put_right(self._truth)

    def _row(self, row: Row) -> None:
        habits, random, talk = self._habits, self._random, row.kind in (games.TALK, "die")
        if habits.quiet and not row.moves_the_game:
            if habits.aloud and random.random() < NOISES:
                self._say("", GUEST, False, None, self._true(row._replace(kind=games.TALK)))
            return
        if habits.plain == 1 and row.kind == "die":
            return
        before, self._truth = self._announced.position, row.after
        computer = row.speaker in self._game.computers
        if row.moves_the_game and not computer and random.random() < habits.drowned:
            left = Utterance(engine="drowned") if habits.aloud else Utterance.typed(self._sayings.garble())
            reply = self._hear(left, row.speaker, None) if random.random() < 0.5 else None
        elif row.moves_the_game and (computer or (habits.plain and random.random() < habits.plain)):
            reply = self._plainly(row)
        else:
            value = self._a_value_in(row.words) if talk else row.value
            reply = self._say(row.words, row.speaker, not talk, value, self._true(row))
        asked = bool(reply and reply.understood and reply.understood.decision is Decision.ASK)
        self.counts["questions"] += asked
        if row.moves_the_game and not computer:
            now = self._announced.position
            outcome = (
                "right"
                if now == row.after.state.position
                else "wrong"
                if now != before
                else "asked"
                if asked
                else "missed"
            )
            self.counts.update(["moves", outcome])
        elif talk:
            self.counts["false moves"] += self._announced.position not in (before, row.after.state.position)
        if asked:
            self._answer(row)
        if random.random() < habits.repairs:
            self._repair(row)

    def _a_value_in(self, words: str) -> int | None:
        talk = self._table.reader.interpret(words, listening(self._table.conversation))[-1]
        return min(talk.mentions.values, default=None)

    def _true(self, row: Row) -> Truth:
        """Talk may well be a question that the referee can answer."""
        talk, state = row.kind in (games.TALK, "die"), self._truth.state
        shown = state.standing and state.standing.lift is Lift.SHOWN
        answered = (intents.Query, intents.Believe, *([intents.Doubt] if shown else []))

        def true(option: Option) -> bool:
            intent, found = option.reading.intent, option.account.history.state
            if option.account.guessed and found.standing and state.standing:
                found = replace(found, standing=replace(found.standing, value=state.standing.value))
            harmless = intent is None or (isinstance(intent, answered) and option.reading.wording > 0.7)
            fits = option.moved or (
                harmless if talk else intents.is_call(intent) or (not intent and row.kind != "low")
            )
            return fits and found.position == state.position

        return true

    def _plainly(self, row: Row) -> Reply | None:
        steps = row.after.fork(row.before)[1]
        for step in steps:
            self._truth = step
            words = self._sayings.move(step.moves[-1], step.earlier.state)
            words = self._sayings.plainest("correct").format(value=words) if row.kind == "correct" else words
            reply = self._say(
                words, row.speaker, True, row.value if step is row.after else None, self._true(row)
            )
        return reply

    def _answer(self, row: Row) -> None:
        conversation, state = self._table.conversation, self._truth.state
        question = conversation.question
        right = [
            each
            for each in (intents.Yes(), intents.No())
            if Plan(conversation).hear(each).state.position == state.position
        ]
        if row.moves_the_game and intents.Yes() in right:
            if self._random.random() < self._habits.confirms:
                self._confirm(row)
        elif self._random.random() < self._habits.denies:
            self.counts["extra"] += 1
            if isinstance(question, WhatClaim) and state.standing:
                self._say(
                    self._sayings.value(state.standing.value, state),
                    row.speaker,
                    True,
                    state.standing.value,
                    self._true(row),
                )
            elif right or not row.moves_the_game:
                self._tell("no", row.speaker)
            else:
                self._plainly(row)

    def _confirm(self, row: Row) -> None:
        self.counts["extra"] += 1
        self._tell("yes", row.speaker)

    def _repair(self, row: Row) -> None:
        for _ in range(TRIES):
            position = self._announced.position
            if position == row.after.state.position:
                return
            self.counts["extra"] += 1
            self._plainly(row) if position == row.before.state.position else self._tell("undo", row.speaker)
            self._truth = row.after
        if self._announced.position != row.after.state.position:
            self._table.put_right(self._truth)

    def _tell(self, title: str, speaker: str, words: str = "") -> Reply | None:
        kind = intents.kind_of(title)
        return self._say(
            words or self._sayings.plainest(title),
            speaker,
            True,
            None,
            lambda option: isinstance(option.reading.intent, kind),
        )

    def _say(self, words: str, speaker: str, meant: bool, value: int | None, truth: Truth) -> Reply | None:
        utterance, found = self._room.heard(words, meant, value, self._truth.state, self._after_talk)
        self._after_talk = not meant
        return self._hear(utterance, speaker, _missed if meant and not found else truth)

    def _hear(self, utterance: Utterance, speaker: str, truth: Truth | None) -> Reply:
        if cup := self._habits.cup:
            shaken, self._rolled = self._rolled or self._random.random() < cup.fiddled, False
            utterance = replace(utterance, shaken=shaken)
        return self._table.handle(self._from(speaker, utterance))

    def _from(self, speaker: str, utterance: Utterance) -> Utterance:
        players = self._game.start.players
        self._at += self._habits.aloud * self._random.uniform(1, 4)
        voices = self._room.voices(
            players[len(self._game.rows) % len(players)] if self._habits.one_caller else speaker, players
        )
        return replace(utterance, voices=voices, at=self._at)


def _missed(option: Option) -> bool:
    return isinstance(option.reading.intent, intents.Missed)
