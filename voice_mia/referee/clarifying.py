"""The short questions for what was heard, but not clearly enough to act on."""

from dataclasses import fields, replace

from voice_mia.messages import intents
from voice_mia.messages.intents import Form, Intent, value_of
from voice_mia.messages.lines import Line, line
from voice_mia.referee.conversation import NotTaken
from voice_mia.referee.handlers.evening import SayWhereWeAre
from voice_mia.referee.plan import Plan
from voice_mia.referee.policy import Candidate
from voice_mia.referee.questions import Ask, Either, Question, Say

PATIENCE = 10.0  # seconds; the longer a question stays open, the likelier that talk answers it
FAILURES_BEFORE_CHANGING_THE_QUESTION = 2


def clarify(candidate: Candidate, plan: Plan) -> Plan:
    conversation, intent, rival = plan.conversation, candidate.reading.intent, candidate.rival
    if isinstance(intent, intents.Answer):
        question = conversation.question
        return plan.ask(replace(question, repeated=True)) if question else plan.do(SayWhereWeAre())
    if not isinstance(intent, intents.Correct):
        plan = plan.change(last_call=NotTaken())
    if isinstance(intent, intents.Call | intents.Lifted | intents.Correct) and intent.form is Form.BACKWARDS:
        intent = replace(intent, form=Form.NUMBER)
    failures = conversation.floor.failures + 1
    if failures > FAILURES_BEFORE_CHANGING_THE_QUESTION and (
        value_of(intent) or isinstance(intent, intents.Doubt)
    ):
        return plan.change(floor=replace(conversation.floor, failures=0)).ask(_put_differently(intent))
    plan = plan.change(floor=replace(conversation.floor, failures=failures))
    question = _confirm(intent, candidate, plan)
    if rival and not _secret(intent, plan):
        # "Yes" and "no" pick neither, so they narrow the question down to one value.
        question = Either(
            line("ask_either", value=value_of(intent), other=value_of(rival)),
            Ask(question),
            Ask(_confirm(rival, candidate, plan)),
            patience=PATIENCE,
            about=intent,
            certainty=candidate.certainty,
            first=intent,
            second=rival,
        )
    return plan.ask(question)


def _put_differently(intent: Intent) -> Question:
    return Question(
        line("ask_differently" if value_of(intent) else "ask_doubt_differently"), patience=PATIENCE
    )


def _secret(intent: Intent, plan: Plan) -> bool:
    """Under `say-once`, not even a question may repeat a claim."""
    return plan.state.rules.say_once and not isinstance(intent, intents.Reveal | intents.Doubt)


def _confirm(intent: Intent, candidate: Candidate, plan: Plan) -> Question:
    no: Intent = Say(line("once_more"))
    if isinstance(intent, intents.Doubt):
        no = intents.WhoseTurn()
    elif value_of(intent) and plan.conversation.floor.failures >= FAILURES_BEFORE_CHANGING_THE_QUESTION:
        no = Ask(_put_differently(intent))
    asked = _as_understood(intent, candidate.reading.words, plan)
    return Question(asked, intent, no, patience=PATIENCE, about=intent, certainty=candidate.certainty)


def _as_understood(intent: Intent, words: str, plan: Plan) -> Line:
    """The table must hear what a yes would do, which its own words might not tell it."""
    blanks = {field.name: getattr(intent, field.name) for field in fields(intent)}
    blanks |= {"turn": plan.state.turn, "claimant": plan.state.standing and plan.state.standing.claimant}
    if isinstance(intent, intents.Move):
        blanks["name"] = intent.name or plan.state.turn
    if isinstance(intent, intents.Rules):
        blanks["settings"] = dict(intent.settings)
    if value_of(intent) and _secret(intent, plan):
        return line("say_again", name=plan.state.turn)
    asked = line("ask_said", text=words)
    if () in (blanks.get("names"), blanks.get("guests")) or (
        isinstance(intent, intents.AboutPlayer) and not intent.name
    ):
        return asked
    if value_of(intent) or isinstance(intent, intents.Doubt) or "form" not in blanks:
        asked = Line(f"meant_{intent.kind()}", blanks, otherwise=asked)
    return Line(f"meant_{intent.kind()}_{blanks.get('variant')}", blanks, otherwise=asked)
