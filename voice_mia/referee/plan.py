"""What an intent would do. Making a plan changes nothing, so it can be weighed first."""

import re
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any

from voice_mia.game import moves, postponing
from voice_mia.game.history import History
from voice_mia.game.play import apply
from voice_mia.game.state import Illegal, State
from voice_mia.messages import intents
from voice_mia.messages.effects import Effect
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import Line, line
from voice_mia.messages.listening import Scope
from voice_mia.referee import announcing, recap
from voice_mia.referee.conversation import Conversation, Ended, NotTaken, Offer, Playing, Setup, Taken
from voice_mia.referee.questions import Ask, InTurn, Make, Question, Say, WhichPlayer, Who
from voice_mia.spelling import identity

_CALLS = moves.Claim, moves.Doubt, moves.GiveUp, moves.PassOn, moves.HandBack, moves.ShowIt, moves.LowClaim


class DeclineRematch(Intent): ...


REMATCH = Question(
    line("rematch"), intents.Rematch(), DeclineRematch(), Scope.REMATCH, patience=120, outlasts_queries=True
)


class Draw(Intent): ...


DECIDER = replace(REMATCH, line=line("ask_deciding_round"), yes=intents.DecidingRound(), no=Draw())
_PROMPTS = ("ask_rules", "ask_ready", "who_plays", "who_else", "ask_everyone", "your_name")  # of set-up


@dataclass(frozen=True, slots=True)
class Plan:
    conversation: Conversation  # as it would be afterwards
    lines: tuple[Line, ...] = ()
    effects: tuple[Effect, ...] = ()
    refused: bool = False

    @property
    def state(self) -> State:
        return self.conversation.state

    def change(self, **fields: Any) -> "Plan":
        """Of the conversation."""
        return replace(self, conversation=replace(self.conversation, **fields))

    def tell(self, *lines: Line) -> "Plan":
        return replace(self, lines=(*self.lines, *lines))

    def say(self, key: str, /, **blanks: object) -> "Plan":
        return self.tell(line(key, **blanks))

    def say_standing(self) -> "Plan":
        return self.tell(announcing.standing(self.state))

    def ask(self, question: Question) -> "Plan":
        return self.change(question=question).tell(question.line)

    def cause(self, effect: Effect) -> "Plan":
        return replace(self, effects=(*self.effects, effect))

    def do(self, intent: Intent) -> "Plan":
        mode = self.conversation.mode
        if isinstance(mode, Setup):
            return handle_in_setup(intent, self, mode)
        if isinstance(mode, Offer):
            return handle_in_offer(intent, self, mode)
        if isinstance(intent, intents.AboutPlayer | intents.AboutPlayers) and not _names_somebody(intent):
            return self.ask(Who(_who(intent), no=intents.WhoseTurn(), request=intent))
        return self._by_a_part_of_the_name(intent) or handle(intent, self)

    def _by_a_part_of_the_name(self, intent: Intent) -> "Plan | None":
        """Tom may be Big Tom, or Little Tom."""
        for said in (name for name in _named(intent) if name not in self.state.names):
            fitting = [
                name for name in self.state.names if identity(said) in map(identity, re.split("[ -]", name))
            ]
            requests = tuple((name, _about(intent, said, name)) for name in fitting)
            if len(requests) > 1:
                asked = line("ask_which_player", name=said, names=fitting)
                return self.ask(WhichPlayer(asked, no=intents.WhoseTurn(), requests=requests))
            if requests:
                return self.do(requests[0][1])
        return None

    def hear(self, intent: Intent) -> "Plan":
        """Do what somebody has said. No repair may make a call for a computer player."""
        plan = self._in_answer(intent)
        if self.conversation.in_play and self.state.computers:
            steps = plan.conversation.history.fork(self.conversation.history)[1]
            if name := next(filter(None, map(_computer_spoken_for, steps)), None):
                return self.change(question=None).refuse("speaks_for_itself", name)
        return plan

    def _in_answer(self, intent: Intent) -> "Plan":
        question = self.conversation.question
        if isinstance(intent, intents.Both):
            return self._both(intent)
        if question is None:
            return self.do(intent)
        if following := question.answer(intent):
            return self.change(question=None).do(following)
        if isinstance(intent, intents.Yes | intents.No):
            return self.ask(question)
        stays = intent.aside or (question.outlasts_queries and isinstance(intent, intents.Query))
        return (self if stays else self.change(question=None)).do(intent)

    def _both(self, intent: intents.Both) -> "Plan":
        """Or neither. What goes with an answer comes first, as the answer may start a game."""
        question, plan = self.conversation.question, self.change(question=None)
        first, second = intent.first, intent.second
        if answers := isinstance(first, intents.Answer | intents.Rematch | intents.GoOn):
            first, second = second, (question and question.answer(first)) or first
        half = plan.do(first)
        if half.conversation.question:
            return plan.refuse("one_at_a_time")
        if self.conversation.setup and isinstance(first, intents.Request):
            if answers:
                return half  # it has asked how to go on
            half = replace(half, lines=tuple(said for said in half.lines if said.key not in _PROMPTS))
        whole = half if half.refused else half.do(second)
        return replace(plan, refused=True).tell(whole.lines[-1]) if whole.refused else whole

    def play(self, *made: moves.Move) -> "Plan":
        """Make the moves as one step and announce it, or say why not."""
        try:
            history = self.conversation.history.play(*made)
        except Illegal as illegal:
            return self.refuse(illegal.reason, illegal.name)
        plan = self.change(history=history, last_call=Taken())
        if self.conversation.mode == Ended() and not history.state.over:
            plan = plan.change(mode=Playing())
        plan = plan.tell(*announcing.announce(history.events, history.state))
        return plan.wind_up() if history.state.over and not self.state.over else plan

    def until(self, request: intents.CanWait) -> str:
        """For what the request has to wait, beyond what it would wait for anyway."""
        state, until = self.state, request.until
        if not until or self.conversation.setup:
            return ""
        if state.over:
            return postponing.GAME if isinstance(request, intents.SitOut) else ""
        if until == "game":
            return postponing.GAME
        immediate = isinstance(request, intents.Leave | intents.SitOut | intents.OnTerms)
        return postponing.ROUND if (immediate if state.standing else until == "round") else ""

    def play_when(self, until: str, *made: moves.Move) -> "Plan":
        if not until:
            return self.play(*made)
        plan = self.play(*(moves.PutOff(move, until) for move in made))
        return plan if plan.refused else plan.tell(*announcing.promises(made, until))

    def wind_up(self) -> "Plan":
        """The words after a game."""
        if self.state.tied:
            return self.ask(DECIDER)
        plan = self.tell(*recap.recap(self.conversation.history))
        if self.state.best_of and not self.state.series_winner:
            return plan.ask(replace(REMATCH, line=line("next_game")))
        if self.state.practice:  # a short game may not have come to passing unseen
            plan = plan.say("coach_over" if "unseen" in self.conversation.taught else "coach_over_unseen")
        return plan.ask(REMATCH) if len(self.state.seats) > 1 else plan

    def refuse(self, reason: str, name: str | None = None) -> "Plan":
        reason = "no_such_player" if reason == "not_seated" and name not in self.state.expected else reason
        plan = (
            replace(self, refused=True).change(last_call=NotTaken()).say(reason, name=name or self.state.turn)
        )
        return plan.tell(announcing.to_beat(self.state)) if reason in ("too_low", "must_raise") else plan

    def start(self, *made: moves.Move) -> "Plan":
        plan = self.play(*made)
        return plan if plan.refused else plan.change(mode=Playing())


def _computer_spoken_for(step: History) -> str | None:
    """Or one whose own move has come to stand for a person's."""
    state, automatic = step.earlier.state, isinstance(step.moves[0], moves.Automatic)
    for move in step.moves:
        before, state = state, apply(state, move)[0]
        claim, caller = state.standing, getattr(move, "name", None) or before.turn
        if isinstance(move, _CALLS) and (caller in before.computers) != automatic:
            return caller if not automatic else before.computers[0]
        if (
            isinstance(move, moves.SetTurn)
            and claim
            and claim != before.standing
            and claim.claimant in state.computers
        ):
            return claim.claimant
    return None


def _names_somebody(request: intents.AboutPlayer | intents.AboutPlayers) -> bool:
    return bool(request.names if isinstance(request, intents.AboutPlayers) else request.name)


def _named(intent: Intent) -> list[str]:
    if isinstance(intent, intents.AboutPlayers):
        return list(intent.names)
    others = (intent.other,) if isinstance(intent, intents.Swap) else ()
    return [intent.name, *others] if isinstance(intent, intents.AboutPlayer) and intent.name else []


def _about(request: Intent, said: str, name: str) -> Intent:
    if isinstance(request, intents.AboutPlayers):
        return replace(
            request, names=tuple(dict.fromkeys(name if each == said else each for each in request.names))
        )
    changes: dict[str, Any] = {key: name for key in ("name", "other") if getattr(request, key, None) == said}
    return replace(request, **changes)


def _who(request: Intent) -> Line:
    return Line(f"ask_who_{request.kind()}", otherwise=line("ask_who"))


@singledispatch
def handle(intent: Intent, plan: Plan) -> Plan:
    """Handlers register here, by the type of their first argument."""
    raise NotImplementedError(intent)


@singledispatch
def handle_in_setup(intent: Intent, plan: Plan, setup: Setup) -> Plan:
    return handle(intent, plan)


@singledispatch
def handle_in_offer(intent: Intent, plan: Plan, offer: Offer) -> Plan:
    return handle(intent, plan)


@handle.register
def _say(intent: Say, plan: Plan) -> Plan:
    return plan.tell(intent.line)


@handle.register
def _ask(intent: Ask, plan: Plan) -> Plan:
    return plan.ask(intent.question)


@handle.register
def _make(intent: Make, plan: Plan) -> Plan:
    return plan.play(*intent.moves)


@handle.register
def _in_turn(intent: InTurn, plan: Plan) -> Plan:
    for step in intent.steps:
        plan = plan.do(step)
        if plan.refused or plan.conversation.question:
            break
    return plan
