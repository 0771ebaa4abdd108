"""The conversation as one state machine: an input gives a transition, and `commit` makes it happen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_mia.game.state import Phase
from voice_mia.messages import intents
from voice_mia.messages.effects import SwitchLanguage
from voice_mia.messages.inputs import Report, Tick, Utterance
from voice_mia.messages.intents import Intent
from voice_mia.messages.readings import Decision, Reading, Risk
from voice_mia.referee import coaching, computers, policy
from voice_mia.referee.clarifying import clarify
from voice_mia.referee.conversation import Conversation, Floor
from voice_mia.referee.handlers import catching_up
from voice_mia.referee.handlers.evening import Remind, SayWhereWeAre
from voice_mia.referee.plan import Plan
from voice_mia.referee.risk import risk_of

REMINDER_AFTER = 60.0  # seconds in which nobody has said anything at all
ATTENTION = 8.0  # seconds for which the wake word alone addresses the next utterance


@dataclass(frozen=True, slots=True)
class Transition:
    """A plan, and for an utterance how it came about. Talk has no reading."""

    plan: Plan
    decision: Decision = Decision.IGNORE
    reading: Reading | None = None
    certainty: float = 0.0
    risk: Risk = Risk.NOTHING  # of acting, whatever was decided


def commit(transition: Transition, former: Conversation, at: float) -> Plan:
    """The only way from one conversation to the next. The computer players answer before the table can."""
    plan = computers.play_on(coaching.coach(transition.plan, former.history))
    if not plan.lines:
        return plan
    times, lines = Counter(plan.conversation.times_said), []
    for said in plan.lines:
        lines.append(said if said.nth is not None else replace(said, nth=times[said.key]))
        times[said.key] += said.nth is None
    floor = replace(plan.conversation.floor, spoke_at=at)
    return replace(plan, lines=tuple(lines)).change(last_said=tuple(lines), times_said=times, floor=floor)


def as_of(conversation: Conversation, at: float) -> Conversation:
    """Without what has lapsed by then."""
    floor, question = conversation.floor, conversation.question
    waited = at - floor.spoke_at
    if floor.called and waited > ATTENTION:
        floor = replace(floor, called=False)
    if question and waited > question.patience:
        floor = replace(policy.after_no_answer(floor, at) if question.about else floor, failures=0)
        question = None
    return replace(conversation, floor=floor, question=question)


def tick(conversation: Conversation, passed: Tick) -> Transition:
    at = passed.at
    if passed.speaking:  # a question's time runs from when it has been asked
        return Transition(
            Plan(conversation).change(floor=replace(conversation.floor, heard_at=at, spoke_at=at))
        )
    plan = Plan(as_of(conversation, at))
    floor = plan.conversation.floor
    playing = conversation.phase in (Phase.CLAIM, Phase.REVEAL)
    if playing and not floor.reminded and at - floor.heard_at > REMINDER_AFTER:
        plan = plan.change(floor=replace(floor, reminded=True)).do(Remind())
    return Transition(plan)


def hear(conversation: Conversation, utterance: Utterance, readings: Sequence[Reading]) -> Transition:
    """`conversation` is as of the utterance, and so are the readings."""
    floor = replace(conversation.floor, heard_at=utterance.at)
    start = Plan(conversation).change(floor=floor)
    candidate = policy.choose(readings, conversation)
    if candidate is None:
        return Transition(_overheard(start, utterance.at))
    intent = candidate.reading.intent
    plan = _plan(intent, start, utterance.at)
    risk = risk_of(plan, conversation)
    decision = policy.decide(candidate, risk, utterance, conversation)
    if decision is Decision.ASK:
        plan = clarify(candidate, start.change(floor=replace(floor, called=False, reminded=False)))
    elif decision is Decision.IGNORE:
        faint_call = isinstance(intent, intents.Move) and risk > Risk.NOTHING
        passed_over = start.change(floor=replace(floor, passed_over=intent))
        plan = passed_over if faint_call else _overheard(start, utterance.at)
        return Transition(plan, decision, None, candidate.certainty, risk)
    return Transition(plan, decision, candidate.reading, candidate.certainty, risk)


def _overheard(plan: Plan, at: float) -> Plan:
    question = plan.conversation.question
    floor = policy.after_talk(plan.conversation.floor, at)
    return plan.change(floor=floor, question=question and replace(question, talked_over=True))


def _plan(intent: Intent, plan: Plan, at: float) -> Plan:
    """What the intent would do here."""
    floor = plan.conversation.floor
    if isinstance(intent, intents.Missed):  # it may have been only a laugh, so it is asked for once
        return plan.change(floor=policy.after_no_answer(floor, at)).do(intent)
    # Only a run of unclear calls, and the answers to them, count as failures.
    failures = floor.failures if isinstance(intent, intents.No) else 0
    called = isinstance(intent, intents.Attention)
    planned = _with_the_open_question(intent, plan)
    return planned.change(floor=Floor(at, floor.spoke_at, called, failures=failures))


def _with_the_open_question(intent: Intent, plan: Plan) -> Plan:
    question = plan.conversation.question
    if question is None:
        return plan.do(intent)
    if following := question.answer(intent):
        return plan.change(question=None).do(following)
    if isinstance(intent, intents.Yes | intents.No):
        return plan.ask(question)
    if asked := catching_up.claim_left_open(question, intent, plan):
        return plan.ask(asked)
    stays = intent.aside or (question.outlasts_queries and isinstance(intent, intents.Query))
    return (plan if stays else plan.change(question=None)).do(intent)


def note(conversation: Conversation, report: Report) -> Transition:
    plan = Plan(conversation)
    if report.done:
        return Transition(plan.do(SayWhereWeAre()))
    if isinstance(report.effect, SwitchLanguage):
        manner = replace(conversation.manner, language=report.effect.former)
        return Transition(plan.change(manner=manner).say("no_such_language"))
    return Transition(plan.say("check_needs_microphone"))
