"""Act, ask, correct itself or wait: whichever has the least expected cost."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from voice_mia.game.state import State
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent, value_of
from voice_mia.messages.readings import Decision, Loose, Risk
from voice_mia.referee.conversation import Conversation
from voice_mia.referee.following.belief import Option
from voice_mia.referee.handlers.catching_up import ChangeMind
from voice_mia.referee.plan import Plan
from voice_mia.referee.questions import WhoPays
from voice_mia.referee.risk import payers, risk_between, risk_of


class Cost(NamedTuple):
    wrong: float  # of doing what nobody meant
    missed: float  # of leaving undone what was meant


# A question costs about one, so the referee would rather ask four times than book one claim that nobody made.
COSTS = {
    Risk.NOTHING: Cost(1, 1),
    Risk.REFUSAL: Cost(2, 1.4),
    Risk.DRAFT: Cost(0.1, 4),  # no recogniser is sure of a new name, and the read-back is its check
    Risk.CLAIM: Cost(4.6, 1.7),
    Risk.LIFT: Cost(5.2, 1.4),
    Risk.PENALTY: Cost(5.2, 3),  # no later call makes up for dice that were passed over
    Risk.TABLE: Cost(6.5, 5),
    Risk.DISCARD: Cost(10, 4),
}
SILENCE = 0.5  # more for a call that gets no word at all
MISHEARD = 4.0  # more for one call in place of another, as the turn moves on and nobody notices
BUTTING_IN = 4.0  # more for a call made of their conversation; a stray number is forgiven sooner
QUESTION, TWO_WAY_QUESTION = 1.15, 1.35
CHANGE_OF_MIND = 0.3  # even when it is right, as a referee that dithers is worse than one that asks
TOO_CLOSE = 0.1  # of probability; within it, a question goes on from what the table was told
FAIRLY_HEARD, HARDLY_HEARD = 0.5, 0.1  # limits and no costs, as the other clues can make any noise likely
HARDLY_A_CALL = 0.1  # and so for words that may be misheard, and hardly read as the call
WORTH_PLANNING, WORTH_COUNTING = 0.02, 0.0005  # probabilities; below them, nothing would change but the time
OUTCOMES, CHANGES_OF_MIND, TWO_WAY = 14, 2, 3  # the likeliest so many are weighed, which bounds the time


@dataclass(slots=True)
class Outcome:
    """What may be true now: where the game stands, and what else was asked for."""

    option: Option  # the likeliest way to it
    probability: float = 0.0
    owed: Risk | None = None  # of a reply that is due and is no move

    @property
    def state(self) -> State:
        return self.option.account.history.state


class Course(NamedTuple):
    """Something that the referee could do."""

    plan: Plan
    state: State  # in which it leaves the round
    option: Option | None = None  # in which it is right
    deed: Intent | None = None  # that brings it about
    risk: Risk = Risk.NOTHING

    @property
    def intent(self) -> Intent | None:
        return self.option.reading.intent if self.option else None

    @property
    def may_butt_in(self) -> bool:
        """It takes a spoken sentence, or what follows a question, for a call. The dice are awaited."""
        if not (self.option and self.moves and self.option.reading.by_ear):
            return False
        last = self.plan.conversation.floor.last_talk
        talking = not self.option.reading.plain or bool(last and last.asks)
        return talking and isinstance(self.intent, intents.Claim | intents.Doubt | intents.Correct)

    @property
    def moves(self) -> bool:
        """It takes this very utterance for a move."""
        return self.option is not None and self.option.moved


class Choice(NamedTuple):
    cost: float
    decision: Decision
    course: Course
    rival: Course | None = None  # that a question also offers
    certainty: float = 0.0  # that it was meant


def choices(options: Sequence[Option], conversation: Conversation) -> list[Choice]:
    """All that it could do, cheapest first."""
    wait, outcomes = Course(Plan(conversation), conversation.state), _outcomes(options)
    courses = [
        each for each in _courses(outcomes, options, conversation) if not _pointless(each, conversation)
    ]

    def cost(fuss: float, *offered: Course, fits: Callable[[Course, Outcome], bool]) -> float:
        """Of taking the first course that fits the truth, which an answer would tell."""
        taken = ((next((each for each in offered if fits(each, truth)), wait), truth) for truth in outcomes)
        return fuss + sum(
            truth.probability * _harm(course, truth, wait, bool(offered)) for course, truth in taken
        )

    found = [Choice(cost(0, fits=_meant), Decision.IGNORE, wait)]
    for course in courses:
        certainty = sum(truth.probability for truth in outcomes if _meant(course, truth))
        if _can_be_done(course, conversation):
            fuss, decision = CHANGE_OF_MIND * isinstance(course.deed, ChangeMind), Decision.ACT
            found.append(Choice(cost(fuss, course, fits=lambda *_: True), decision, course, None, certainty))
        if _can_be_asked(course, conversation):
            found.append(Choice(cost(QUESTION, course, fits=_meant), Decision.ASK, course, None, certainty))
    for asked in sorted((each for each in found if each.decision is Decision.ASK), key=_order)[:TWO_WAY]:
        for rival in (each for each in courses if each is not asked.course):
            if fits := _told_apart_by(asked.course, rival, wait):
                found.append(
                    asked._replace(cost=cost(TWO_WAY_QUESTION, asked.course, rival, fits=fits), rival=rival)
                )
    return sorted(found, key=_order)


def _order(choice: Choice) -> tuple[float, float]:
    return round(choice.cost, 6), TOO_CLOSE * isinstance(choice.course.deed, ChangeMind) - choice.certainty


def _outcomes(options: Sequence[Option]) -> list[Outcome]:
    found: dict[Hashable, Outcome] = {}
    for option in options:
        key = option.account.key, None if option.moved else option.reading.intent
        found.setdefault(key, Outcome(option)).probability += option.probability
    likely = (outcome for outcome in found.values() if outcome.probability > WORTH_COUNTING)
    return sorted(likely, key=lambda outcome: -outcome.probability)[:OUTCOMES]


def _courses(outcomes: Sequence[Outcome], options: Sequence[Option], now: Conversation) -> Iterator[Course]:
    """Only a call is an occasion to change its mind. It also notes on the outcomes which replies are due."""
    going_on = {
        (each.reading.intent, each.answers): each
        for each in reversed(options)
        if each.plan and each.probability > WORTH_COUNTING and not _stale(each, outcomes)
    }
    reached = {now.belief[0].key, *(each.account.key for each in going_on.values())}
    replies: dict[Intent, Risk] = {}
    most = len(reached) + CHANGES_OF_MIND
    for (intent, _), option in list(going_on.items())[::-1]:
        assert intent and option.plan
        yield (course := Course(option.plan, option.plan.state, option, intent, risk_of(option.plan, now)))
        replies |= {} if option.moved else {intent: course.risk}
    for option in (outcome.option for outcome in outcomes if outcome.probability > WORTH_PLANNING):
        intent = option.reading.intent
        if intent and intent not in replies and not now.takes_as_a_call(intent):
            plan = Plan(now).hear(intent)
            replies[intent] = risk_of(plan, now)
            yield Course(plan, now.state, option, intent, replies[intent])
        elif option.moved and len(reached) < most and option.account.key not in reached:
            reached.add(option.account.key)
            plan = Plan(now).change(question=None).do(deed := ChangeMind(option.account.history))
            yield Course(plan, plan.state, option, deed, risk_of(plan, now))
    for outcome in outcomes:
        intent = outcome.option.reading.intent
        for_us = not now.takes_as_a_call(intent) or outcome.option.plan
        outcome.owed = replies.get(intent) if intent and for_us and not outcome.option.moved else None


def _harm(course: Course, truth: Outcome, wait: Course, spoke: bool) -> float:
    """Any word from the referee will do for what it didn't understand."""
    meant, unclear = _meant(course, truth), isinstance(truth.option.reading.intent, intents.Unclear)
    meant = meant or _asks_again_for(course, truth)
    owed = COSTS[truth.owed].missed if truth.owed and not (meant or (spoke and unclear)) else 0.0
    owed += SILENCE * (not spoke and (unclear or intents.is_call(truth.option.reading.intent)))
    behind = _behind(course.state, truth.state)
    if course is wait or course.state is wait.state:
        return owed + behind + (0.0 if course is wait or meant else COSTS[course.risk].wrong)
    if not (apart := risk_between(course.state, truth.state)):
        return owed
    risk, already = min(course.risk, apart), _behind(wait.state, truth.state)
    if isinstance(course.deed, ChangeMind):
        return owed + max(COSTS[risk].wrong, already)
    if meant or (truth.option.moved and not truth.option.plan):  # the call was made, in another account
        return owed + (COSTS[risk].wrong if risk is Risk.PENALTY else behind)
    final = risk > Risk.CLAIM and value_of(course.intent) is not None  # a Meier, or the dice
    misheard = truth.option.moved or (unclear and final)
    more = MISHEARD if misheard else BUTTING_IN * course.may_butt_in
    return owed + COSTS[risk].wrong + already + more


def _asks_again_for(course: Course, truth: Outcome) -> bool:
    """It suits a faint call in damaged sound as well as one that was never found."""
    reading = truth.option.reading
    again = isinstance(course.intent, intents.Missed) and course.option and not course.option.reading.loose
    return bool(again) and intents.is_call(reading.intent) and reading.heard < FAIRLY_HEARD


def _behind(state: State, truth: State) -> float:
    """Once the next round has opened, charging nobody is as bad as charging the wrong player."""
    if not (risk := risk_between(state, truth)):
        return 0.0
    return COSTS[risk].wrong if risk is Risk.PENALTY and truth.standing else COSTS[risk].missed


def _meant(course: Course, truth: Outcome) -> bool:
    moves_alike = course.moves and not risk_between(course.state, truth.state)
    return moves_alike or (course.intent is not None and course.intent == truth.option.reading.intent)


def _paid_alike(course: Course, truth: Outcome) -> bool:
    return course.state.seats == truth.state.seats


def _told_apart_by(one: Course, other: Course, wait: Course) -> Callable[[Course, Outcome], bool] | None:
    """What one question could ask of two courses: who pays (once), or else which value was said."""
    if len({(), payers(wait.state, one.state), payers(wait.state, other.state)}) == 3:
        return None if isinstance(wait.plan.conversation.question, WhoPays) else _paid_alike
    values = {None, value_of(one.intent), value_of(other.intent)}
    return _meant if type(one.deed) is type(other.deed) is type(one.intent) and len(values) == 3 else None


def _once_and_faintly(course: Course, conversation: Conversation) -> bool:
    assert course.option
    reading, question = course.option.reading, conversation.question
    confirms = question and question.about == reading.intent and reading.heard > HARDLY_HEARD
    return reading.heard + reading.seconded < FAIRLY_HEARD and not confirms


def _pointless(course: Course, conversation: Conversation) -> bool:
    """A faint call that would only be refused is worth neither that nor a question."""
    return (
        course.risk is Risk.REFUSAL
        and intents.is_call(course.intent)
        and _once_and_faintly(course, conversation)
    )


def _can_be_done(course: Course, conversation: Conversation) -> bool:
    """No claim is made up, no noise costs a life, and unexplained words change nothing until confirmed."""
    assert course.option
    reading, question = course.option.reading, conversation.question
    shows = isinstance(reading.intent, intents.Claim) and course.risk is Risk.LIFT  # onlookers shout "Meier!"
    if isinstance(course.deed, ChangeMind) and (course.option.account.guessed or shows):
        return False
    if course.may_butt_in and reading.wording < HARDLY_A_CALL and not course.option.answers:
        return False
    if _once_and_faintly(course, conversation) and payers(conversation.state, course.state):
        return False
    if isinstance(reading.intent, intents.Missed) and conversation.floor.ignored:
        return False  # it asks for a repeat once
    if course.risk is Risk.DISCARD and question and question.repeated:
        return reading.exact  # one answer was unclear already
    harmless = course.risk <= Risk.DRAFT and not reading.lost and reading.loose is not Loose.BACKWARDS
    return reading.loose in (None, Loose.HALVES) or harmless or course.option.answers


def _can_be_asked(course: Course, conversation: Conversation) -> bool:
    """To ask about a reply that changes nothing is as much fuss as to give it. A question comes back once."""
    if isinstance(course.deed, ChangeMind):
        return not isinstance(conversation.question, WhoPays)
    if isinstance(course.intent, intents.Answer):
        return not (conversation.question and conversation.question.repeated) and course.risk > Risk.DRAFT
    understood = course.intent is not None and not isinstance(course.intent, intents.Unclear)
    return understood and (course.risk > Risk.DRAFT or not _can_be_done(course, conversation))


def _stale(option: Option, outcomes: Sequence[Outcome]) -> bool:
    """Its move is likely for something that was said earlier, and so would be a change of mind."""
    likeliest = next(
        (each.option for each in outcomes if each.option.account.key == option.account.key), option
    )
    return option.moved and not likeliest.moved and likeliest.reading.intent != option.reading.intent
