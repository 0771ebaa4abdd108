"""One table for one night. A host hands it what happened, and gets a reply that is already saved."""

import json
import math
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import legal_claims
from voice_mia.game.state import BLANK, Phase, State
from voice_mia.language.asking import Asked
from voice_mia.language.expectation import Expectation, expect
from voice_mia.language.phrasing import Phrasing, sentences
from voice_mia.language.reader import Reader, reader
from voice_mia.messages.effects import Effect, Erase
from voice_mia.messages.inputs import Input, Report, Tick, Utterance
from voice_mia.messages.intents import Intent, Repeat
from voice_mia.messages.lines import Line, line
from voice_mia.messages.readings import Decision
from voice_mia.referee import referee, timekeeping
from voice_mia.referee.conversation import Conversation, Manner, Memory, Setup
from voice_mia.referee.following.clues import Weights
from voice_mia.referee.handlers.evening import SayWhereWeAre
from voice_mia.referee.handlers.forgetting import Erased
from voice_mia.referee.handlers.opening import Open
from voice_mia.referee.plan import Plan
from voice_mia.referee.referee import Transition
from voice_mia.referee.scopes import by_phase, listening
from voice_mia.speakers.acquaintance import Acquaintance
from voice_mia.storage import erasure
from voice_mia.storage.keeper import Keeper

WEIGHTS = Path(referee.__file__).parent / "following" / "weights.json"


@cache
def fitted_weights() -> Weights:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))


class Phrased(NamedTuple):
    """One sentence of a line."""

    text: str
    vital: bool
    speaker: str | None = None  # a computer player, or else the referee
    line: Line | None = None


class Understood(NamedTuple):
    text: str
    intent: Intent | None  # None for talk
    decision: Decision
    engine: str | None = None
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    at: float
    understood: Understood | None  # None when the referee speaks unprompted
    sentences: tuple[Phrased, ...]
    effects: tuple[Effect, ...]
    phase: str
    state: State
    manner: Manner
    certainty: float = 1.0  # that the state is the table's
    transition: Transition | None = field(default=None, compare=False, repr=False)
    conversation: Conversation | None = field(default=None, compare=False, repr=False)  # afterwards

    @property
    def said(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


class Table:
    def __init__(
        self,
        manner: Manner | None = None,
        keeper: Keeper | None = None,
        seed: int | None = None,
        watch: Callable[[], float] | None = None,
    ) -> None:
        """A `seed` makes the computer players' dice and choices repeatable.

        A `watch` times the game for a host whose inputs don't carry all the time that passes.
        """
        self._watch, self._asked = watch, Asked()
        self.keeper, manner = keeper, manner or Manner()
        self._conversation = Conversation(
            manner,
            keeper.memory if keeper else Memory(),
            computer_names=tuple(reader(manner.language).grammar.replies["computer"]["names"]),
            secret=secrets.randbits(128) if seed is None else seed,
        )
        self._first_language, self.weights = self.manner.language, fitted_weights()
        self.acquaintance = Acquaintance()

    @property
    def conversation(self) -> Conversation:
        return self._conversation

    @property
    def manner(self) -> Manner:
        return self._conversation.manner

    @property
    def reader(self) -> Reader:
        return reader(self.manner.language)

    def open(
        self,
        players: tuple[str, ...],
        rules: HouseRules,
        new: bool = False,
        first: Sequence[Line] = (),
        computers: tuple[str, ...] = (),
    ) -> Reply:
        saved = self.keeper.open(players, new) if self.keeper else None
        self._recall()
        self._look_at_the_clock(0.0)
        wanted = Setup(rules, players, computers=computers, strength="best" if computers else "normal")
        return self._commit(Transition(Plan(self._conversation).tell(*first).do(Open(wanted, saved))), 0.0)

    def handle(self, happened: Input) -> Reply:
        self._look_at_the_clock(happened.at)
        match happened:
            case Tick(at, speaking):
                self.acquaintance.gather(self._conversation.state)
                return self._commit(referee.tick(self._conversation, happened), at, speaking=speaking)
            case Report():
                return self._commit(referee.note(self._conversation, happened), happened.at)
        self._recall()
        happened, before = self._with_voices(happened), self._conversation.history
        transition = self._hear(happened)
        reading = transition.reading
        understood = Understood(
            reading.text if reading else happened.text,
            reading.intent if reading else None,
            transition.decision,
            happened.engine,
            happened.speaker,
        )
        reply = self._commit(transition, happened.at, understood)
        self.acquaintance.learn(happened, transition, before, self._conversation.history)
        return reply

    def _look_at_the_clock(self, at: float) -> None:
        self._conversation = timekeeping.advance(self._conversation, self._watch() if self._watch else at)

    def _recall(self) -> None:
        if keeper := self.keeper:
            memory = replace(keeper.recall(), last_table=self._conversation.memory.last_table)
            self._conversation = replace(self._conversation, memory=memory, saved_league=keeper.league)

    def _with_voices(self, utterance: Utterance) -> Utterance:
        if utterance.voices or not utterance.voiceprint or self._conversation.setup:
            return utterance
        return replace(
            utterance, voices=self.acquaintance.voices(utterance.voiceprint, self._conversation.state)
        )

    def consider(self, utterance: Utterance) -> Transition:
        """What it would make of the utterance. This changes nothing."""
        return self._hear(self._with_voices(utterance))

    def _hear(self, utterance: Utterance) -> Transition:
        conversation = referee.as_of(self._conversation, utterance.at)
        readings = {
            phase: self.reader.read(utterance, each) for phase, each in by_phase(conversation).items()
        }
        return referee.hear(conversation, utterance, readings, self.weights)

    def _commit(
        self, transition: Transition, at: float, understood: Understood | None = None, speaking: bool = False
    ) -> Reply:
        plan = referee.commit(
            replace(transition, plan=self._erasing(transition.plan)), self._conversation, at, speaking
        )
        now, lines, news = plan.conversation, plan.lines, []
        if self.keeper:
            news = self.keeper.save(now.night(self._first_language), now.remembered, bool(understood))
            if self.keeper.failing:  # a line that says something is saved has a twin that doesn't
                lines = tuple(replace(each, key=f"{each.key}_unsaved", otherwise=each) for each in lines)
            now = replace(now, saved_league=self.keeper.league, last_said=lines or now.last_said)
        if now.history is not self._conversation.history or (understood and understood.intent == Repeat()):
            self._asked = Asked()
        self._conversation = now
        said, certainty = self.phrase([*news, *lines], self._asked), min(1.0, math.exp(now.belief[0].weight))
        return Reply(
            at,
            understood,
            said,
            plan.effects,
            now.phase,
            now.shown_state,
            now.manner,
            certainty,
            transition,
            now,
        )

    def _erasing(self, plan: Plan) -> Plan:
        """What the referee says depends on how it went."""
        if not (name := next((each.name for each in plan.effects if isinstance(each, Erase)), None)):
            return plan
        plan, eraser = replace(plan, effects=()), (self.keeper or erasure).eraser_of(name)
        here = eraser.history(plan.conversation.history) != plan.conversation.history
        if not (here or (self.keeper and self.keeper.holds(name))):
            return plan.say("nothing_saved_of", name=name).do(SayWhereWeAre())
        try:
            left = self.keeper.erase(eraser) if self.keeper else []
        except erasure.InUse:
            return plan.say("not_erased_in_use", name=name)
        except OSError:
            return plan.say("not_erased", name=name)
        plan = plan.change(memory=self.keeper.memory) if self.keeper else plan
        return plan.say("erased_but" if left else "erased", name=name, files=[each.name for each in left]).do(
            Erased(eraser)
        )

    # For the ear and the voice. None of these changes anything.

    def expectation(self) -> Expectation:
        state = self._conversation.state
        raising = self._conversation.phase == Phase.CLAIM and state.standing
        too_low = frozenset(dice.VALUES).difference(legal_claims(state)) if raising else frozenset()
        return expect(self.reader, listening(self._conversation), too_low)

    def phrase(self, lines: Sequence[Line], asked: Asked | None = None) -> tuple[Phrased, ...]:
        """A question that is among the `asked` is put in other words, and added to them."""
        if not lines:
            return ()
        manner = self.manner
        phrasing = Phrasing(
            self.reader.grammar, self._conversation.shown_state.rules, manner.style, manner.meier
        )
        times = self._conversation.times_said
        numbered = (replace(said, nth=times.get(said.key, 0)) if said.nth is None else said for said in lines)
        return tuple(
            Phrased(text, said.vital, said.speaker, said)
            for said in numbered
            for text in sentences(
                BLANK.sub(
                    phrasing.say(line("somebody")),
                    asked.afresh(said, phrasing) if asked else phrasing.say(said),
                )
            )
        )

    def sentence(self, *lines: Line) -> str:
        return " ".join(said.text for said in self.phrase(lines))
