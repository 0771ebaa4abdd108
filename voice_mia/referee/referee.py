"""The conversation as one state machine: an input gives a transition, and `commit` makes it happen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_mia.game.dice import MEIER
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Phase
from voice_mia.messages import intents
from voice_mia.messages.effects import OpenPage, SwitchLanguage
from voice_mia.messages.inputs import Report, Tick, Utterance
from voice_mia.messages.intents import value_of
from voice_mia.messages.readings import Decision, Reading
from voice_mia.referee import coaching, computers, timekeeping
from voice_mia.referee.clarifying import clarify
from voice_mia.referee.conversation import ChangedMind, Conversation, Floor, Taken
from voice_mia.referee.following import belief
from voice_mia.referee.following.belief import Option, Readings
from voice_mia.referee.following.choice import FAIRLY_HEARD, Choice, choices
from voice_mia.referee.following.clues import Scene, Weights
from voice_mia.referee.following.rolling import Rolling
from voice_mia.referee.following.speaker import as_meant
from voice_mia.referee.handlers.catching_up import ChangeMind
from voice_mia.referee.handlers.evening import Remind, SayWhereWeAre
from voice_mia.referee.plan import Plan

REMINDER_AFTER = 60.0  # seconds in which nobody has said anything at all
ATTENTION = 8.0  # seconds for which the wake word alone addresses the next utterance
REACTION = 1.0  # seconds in which the referee has hardly been heard out
CHATTER_HALVES = 90.0  # seconds
LIVELY_STAYS, REPAIRING_STAYS = 0.9, 0.98  # from one utterance to the next
WORDY_STAYS = 0.88  # from one value to the next


@dataclass(frozen=True, slots=True)
class Transition:
    """A plan, and for an utterance how it came about. Talk has no reading."""

    plan: Plan
    decision: Decision = Decision.IGNORE
    reading: Reading | None = None
    options: Sequence[Option] = ()  # likeliest first
    choices: Sequence[Choice] = ()  # cheapest first


def commit(transition: Transition, former: Conversation, at: float, speaking: bool = False) -> Plan:
    """The only way from one conversation to the next. The computer players answer before the table can."""
    plan = _in_the_tables_word(transition)
    plan = coaching.coach(
        computers.play_on(plan if speaking else timekeeping.call_time(plan)), former.history
    )
    if not plan.lines:
        return plan
    times, lines = Counter(plan.conversation.times_said), []
    for said in plan.lines:
        lines.append(said if said.nth is not None else replace(said, nth=times[said.key]))
        times[said.key] += said.nth is None
    floor = replace(plan.conversation.floor, spoke_at=at)
    return replace(plan, lines=tuple(lines)).change(last_said=tuple(lines), times_said=times, floor=floor)


def _in_the_tables_word(transition: Transition) -> Plan:
    plan, reading = transition.plan, transition.reading
    if not reading or value_of(reading.intent) != MEIER or reading.mentions.meier_word is None:
        return plan
    return plan.change(manner=replace(plan.conversation.manner, meier=reading.mentions.meier_word))


def as_of(conversation: Conversation, at: float) -> Conversation:
    """Without what has lapsed by then."""
    floor, question = conversation.floor, conversation.question
    waited = at - floor.spoke_at
    if floor.called and waited > ATTENTION:
        floor = replace(floor, called=False)
    if question and waited > question.patience:
        floor = replace(floor, ignored=floor.ignored or bool(question.about), failures=0)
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


def hear(
    conversation: Conversation, utterance: Utterance, readings: Readings, weights: Weights
) -> Transition:
    """`conversation` is as of the utterance, and so are the readings."""
    readings = {phase: as_meant(some, utterance, conversation) for phase, some in readings.items()}
    floor = conversation.floor
    chatter = floor.chatter * 0.5 ** (max(0.0, utterance.at - floor.heard_at) / CHATTER_HALVES)
    now = replace(conversation, floor=replace(floor, chatter=chatter, heard_at=utterance.at))
    first = readings[now.phase][0]
    if insists := bool(floor.unheeded and first.plain and first.intent == floor.unheeded):
        # Whoever says it again is waiting for the referee, and so hasn't played on without it.
        now, readings = replace(now, accounts=now.belief[:1]), {now.phase: readings[now.phase]}
    literal = _at_its_word(now, utterance, readings[now.phase])
    scene = Scene(now, utterance, literal or readings[now.phase], bool(literal))
    options = belief.grow(scene, {now.phase: literal} if literal else readings, weights)
    choice, *_ = ranked = choices(options, now)
    if insists and choice.decision is Decision.IGNORE and first.heard > FAIRLY_HEARD:
        choice = next((each for each in ranked if each.decision is Decision.ASK), choice)
    course, question = choice.course, now.question
    if choice.decision is Decision.ASK:
        plan = clarify(choice, Plan(now))
    elif course.deed or _crossed_ours(utterance, floor):
        plan = course.plan
        if not literal and _may_be_the_next_claim(choice, now):
            plan = plan.change(last_call=Taken(now.history))
    else:
        plan = course.plan.change(question=question and replace(question, talked_over=True))
    if literal or _settles(choice, now):
        accounts = belief.settled(options, plan.conversation, _overrules(course.intent, now))
    else:
        accounts = belief.kept(options, plan.conversation)
    plan = plan.change(accounts=accounts, floor=_floor_after(choice, scene, readings, plan.conversation))
    if course.option and course.intent:
        return Transition(plan, choice.decision, course.option.reading, options, ranked)
    return Transition(plan, options=options, choices=ranked)


def _crossed_ours(utterance: Utterance, floor: Floor) -> bool:
    """It began before the referee's last words could be taken in, so it passes over no question."""
    return utterance.lasted is not None and utterance.at - utterance.lasted < floor.spoke_at + REACTION


def _at_its_word(
    conversation: Conversation, utterance: Utterance, readings: Sequence[Reading]
) -> list[Reading]:
    """A program may count on the manual: while only its phrases are typed, they are never in doubt."""
    first = readings[0]
    if utterance.engine or utterance.voices or conversation.floor.lively or len(conversation.belief) > 1:
        return []
    call = intents.is_call(first.intent)
    if first.plain and not first.mentions.question_mark if call else first.exact:
        return [first, *(replace(each, heard=0) for each in readings[1:])]
    no_guess = (
        each for each in readings if value_of(each.intent) or not conversation.takes_as_a_call(each.intent)
    )
    return [each for each in no_guess if each.of_the_manual]


def _settles(choice: Choice, before: Conversation) -> bool:
    """An answer or a repair is the table's own word on how things stand."""
    option, intent, question = choice.course.option, choice.course.intent, before.question
    if choice.decision is not Decision.ACT or not (option and intent):
        return False
    repair = (
        not isinstance(intent, intents.Move) and choice.course.plan.conversation.history is not before.history
    )
    answers = option.answers if before.takes_as_a_call(intent) else question and question.answer(intent)
    return repair or bool(answers) or bool(question and intent == intents.Hush("never_mind"))


def _overrules(intent: intents.Intent | None, before: Conversation) -> bool:
    """The table turns down a change of mind, or takes one back."""
    if isinstance(intent, intents.No):
        return bool(before.question and isinstance(before.question.yes, ChangeMind))
    return isinstance(before.last_call, ChangedMind) and isinstance(intent, intents.Undo)


def _may_be_the_next_claim(choice: Choice, before: Conversation) -> bool:
    """As "no, double fours" may. Then "undo" must bring back the claim that it has replaced."""
    intent, after = choice.course.intent, choice.course.plan.conversation
    if not (isinstance(intent, intents.Correct) and after.history.fork(before.history)[0]):
        return False
    return intent.value in legal_claims(before.state)


def _floor_after(choice: Choice, scene: Scene, readings: Readings, after: Conversation) -> Floor:
    before, intent = scene.conversation, choice.course.intent
    likeliest = max(readings[before.phase], key=lambda each: (each.heard, not each.lost))
    said = [each for some in readings.values() for each in some if each.text == likeliest.text]
    # A sentence that is half garbled still shows whether it asked something.
    worded = next((each for each in (likeliest, *said) if not each.lost), likeliest)
    plain = any(each.plain or each.of_the_manual for each in said)
    settled, first = _settles(choice, before), readings[before.phase][0]
    took_back = settled and not before.question and bool(after.history.fork(before.history)[0])
    wanted = intents.is_call(first.intent) or isinstance(first.intent, intents.Request)
    unheeded = choice.decision is not Decision.ACT and first.plain and wanted
    floor = replace(
        after.floor,
        lively=max(LIVELY_STAYS * before.floor.lively, float(not plain and not likeliest.addressed)),
        repairing=max(REPAIRING_STAYS * before.floor.repairing, float(took_back)),
        unheeded=first.intent if unheeded else None,
        last_talk=None if intent else worded.mentions,
        rolling=_rolling_after(choice, scene),
    )
    if intent is None:
        return replace(floor, chatter=floor.chatter + 1, die=likeliest.mentions.die or floor.die)
    floor = replace(floor, called=isinstance(intent, intents.Attention), reminded=False)
    if choice.decision is Decision.ASK:
        return floor
    if intents.is_call(intent):
        floor = replace(floor, last_caller=scene.utterance.voices)
    if value_of(intent) and choice.course.option:
        wordy = not choice.course.option.reading.plain
        floor = replace(floor, wordy=WORDY_STAYS * floor.wordy + (1 - WORDY_STAYS) * wordy)
    # What was lost under our own words may have been only a laugh, so it counts as unanswered from the start.
    failures = floor.failures if isinstance(intent, intents.No) else 0
    return replace(
        floor, chatter=0.0, die=None, ignored=isinstance(intent, intents.Missed), failures=failures
    )


def _rolling_after(choice: Choice, scene: Scene) -> Rolling:
    """What it asks about, and the answers, could be either."""
    before, intent = scene.conversation, choice.course.intent
    if choice.decision is Decision.ASK or (before.question and intent) or not before.in_play:
        return before.floor.rolling
    return before.floor.rolling.after(isinstance(intent, intents.Claim), scene.shaken(before.belief[0]))


def note(conversation: Conversation, report: Report) -> Transition:
    plan = Plan(conversation)
    if report.done:
        return Transition(plan.do(SayWhereWeAre()))
    if isinstance(report.effect, SwitchLanguage):
        manner = replace(conversation.manner, language=report.effect.former)
        return Transition(plan.change(manner=manner).say("no_such_language"))
    return Transition(plan.say("page_failed" if report.effect == OpenPage() else "check_needs_microphone"))
