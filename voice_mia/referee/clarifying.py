"""The short questions for what was heard, but not clearly enough to act on."""

from dataclasses import fields, replace

from voice_mia.messages import intents
from voice_mia.messages.intents import Form, Intent, value_of
from voice_mia.messages.lines import Line, line
from voice_mia.referee import announcing
from voice_mia.referee.conversation import NotTaken
from voice_mia.referee.following.choice import Choice, Course
from voice_mia.referee.handlers.catching_up import ChangeMind, what_claim
from voice_mia.referee.handlers.evening import SayWhereWeAre
from voice_mia.referee.plan import Plan
from voice_mia.referee.questions import Ask, Either, Question, Say, WhoPays
from voice_mia.referee.risk import payers

PATIENCE = 10.0  # seconds; the longer a question stays open, the likelier that talk answers it
FAILURES_BEFORE_CHANGING_THE_QUESTION = 2


def clarify(choice: Choice, plan: Plan) -> Plan:
    conversation, intent = plan.conversation, choice.course.intent
    assert intent
    if isinstance(intent, intents.Answer):
        question = conversation.question
        return plan.ask(replace(question, repeated=True)) if question else plan.do(SayWhereWeAre())
    if not isinstance(intent, intents.Correct):
        plan = plan.change(last_call=NotTaken())
    failures = conversation.floor.failures + 1
    sayable = choice.course.deed == intent and (value_of(intent) or isinstance(intent, intents.Doubt))
    if failures > FAILURES_BEFORE_CHANGING_THE_QUESTION and sayable:
        question = _put_differently(intent)
        if conversation.question and conversation.question.about == intent:
            # A repeat or a yes still settles it.
            question = replace(question, yes=intent, about=intent, certainty=choice.certainty)
        return plan.change(floor=replace(conversation.floor, failures=0)).ask(question)
    plan = plan.change(floor=replace(conversation.floor, failures=failures))
    question = _question(choice.course, choice.rival, plan)
    return plan.ask(replace(question, about=intent, certainty=choice.certainty))


def _question(course: Course, rival: Course | None, plan: Plan) -> Question:
    assert course.deed and course.option
    paying, others = payers(plan.state, course.state), payers(plan.state, rival.state) if rival else ()
    if paying and (others not in ((), paying) or isinstance(course.deed, ChangeMind)):
        otherwise = rival.deed if rival else intents.WhoseTurn()
        return WhoPays(line("ask_who_pays", names=paying), course.deed, otherwise, payers=(paying, others))
    if course.option.account.guessed and course.state.standing:
        return what_claim(course.state.standing.claimant, intents.Doubt())
    if isinstance(course.deed, ChangeMind):
        asked = line("ask_now", now=announcing.now(course.state))
        return Question(asked, course.deed, intents.WhoseTurn(), patience=PATIENCE)
    if rival is None or _secret(course.deed, plan):
        return _confirm(course, plan)
    # "Yes" and "no" pick neither, so they narrow the question down to one value.
    first, second = _confirm(course, plan), _confirm(rival, plan)
    assert first.yes and second.yes
    asked = line("ask_either", value=value_of(first.yes), other=value_of(second.yes))
    return Either(asked, Ask(first), Ask(second), patience=PATIENCE, first=first.yes, second=second.yes)


def _put_differently(intent: Intent) -> Question:
    return Question(
        line("ask_differently" if value_of(intent) else "ask_doubt_differently"), patience=PATIENCE
    )


def _secret(intent: Intent, plan: Plan) -> bool:
    """Under `say-once`, not even a question may repeat a claim."""
    return plan.state.rules.say_once and not isinstance(intent, intents.Reveal | intents.Doubt)


def _confirm(course: Course, plan: Plan) -> Question:
    intent = course.deed
    assert intent and course.option
    if isinstance(intent, intents.Call | intents.Lifted | intents.Correct) and intent.form is Form.BACKWARDS:
        intent = replace(intent, form=Form.NUMBER)
    no: Intent = Say(line("once_more"))
    if isinstance(intent, intents.Doubt):
        no = intents.WhoseTurn()
    elif value_of(intent) and plan.conversation.floor.failures >= FAILURES_BEFORE_CHANGING_THE_QUESTION:
        no = Ask(_put_differently(intent))
    if isinstance(intent, intents.OwnRule) and (read_back := course.plan.conversation.question):
        return read_back  # it asks anyway
    asked = _as_understood(intent, course.option.reading.words, plan)
    if isinstance(intent, intents.CanWait) and intent.until:
        asked = line("ask_for_later", when=line(f"when_{intent.until}"), question=asked)
    return Question(asked, intent, no, patience=PATIENCE, about=intent)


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
