"""Act, ask or ignore. Every threshold for that is here, and none depends on an intent's name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_mia.game import dice
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Phase, State
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.intents import Form, Intent
from voice_mia.messages.readings import Decision, Reading, Risk
from voice_mia.referee.conversation import Conversation, Floor
from voice_mia.referee.questions import Question

# The certainty needed to act. Lower acts on more calls, and on more talk.
ACT = {
    Risk.NOTHING: 0.5,
    Risk.DRAFT: 0.0,  # no recogniser is sure of a new name, and the read-back is its check
    Risk.CLAIM: 0.8,
    Risk.LIFT: 0.85,
    Risk.PENALTY: 0.85,
    Risk.TABLE: 0.85,
    Risk.DISCARD: 0.85,
}
ACT_DAMAGED = 0.9  # the echo canceller leaves holes in a call that was made over the referee
ACT_AMID_TALK = 0.9  # straight after talk, it may be the rest of the sentence

# Lower drops fewer calls in silence, and interrupts more talk.
ASK = 0.15
ASK_WORDING = 0.25  # talk that only resembles a call is far commoner than talk that is misheard as one
ASK_WORDING_ADDRESSED = 0.15  # after the wake word, the likeliest guess beats "I didn't understand"
ASK_AFTER_TALK = 0.25
ASK_WHEN_SHY = 0.55
ASK_CUT = 0.8  # a few syllables out of a sentence easily sound like a call
ECHO = 0.3  # a guess below this, made while we spoke, is likelier our own voice than a player
ALL_OVERLAP = 0.9

RIVAL = 0.3  # a runner-up with this part of the winner's probability is named in the question
TOO_LOW_PRIOR = 0.2  # people seldom claim too low
CLEARLY_HEARD = 0.8  # above this, a claim that is too low stays what it is
SAME_BY_CHANCE = 0.05  # the odds of mishearing the same call twice

# The referee is shy while a conversation is going on: after some talk, or when nobody answered it.
CHATTER = 2  # utterances
CONVERSATION = 6  # utterances; a table that has talked for so long is seldom in the middle of a call
ASK_IN_CONVERSATION = 0.85
SHY_IN_CHATTER, SHY_WHEN_UNANSWERED = 4.0, 60.0  # seconds
TAKEN_UP_WITHIN = 4.0  # seconds; after that, and after other talk, a yes is for somebody else


@dataclass(frozen=True, slots=True)
class Candidate:
    """The reading that is worth planning."""

    reading: Reading
    certainty: float
    rival: Intent | None = None
    heard_best: bool = True  # or else only the state of the game favours it


def choose(readings: Sequence[Reading], conversation: Conversation) -> Candidate | None:
    meant = [each for each in readings if not isinstance(each.intent, intents.Unclear) and _worded(each)]
    if meant:
        heard_best = max(meant, key=lambda each: each.probability)
        weighed = meant if heard_best.probability >= CLEARLY_HEARD else _with_prior(meant, conversation.state)
        best, *others = sorted(weighed, key=lambda each: -each.probability)
        if best.probability >= ASK or best.intent.own_words:
            certainty = _with_repetition(best, conversation)
            return Candidate(best, certainty, _rival(best, others, meant), best.intent == heard_best.intent)
    unclear = (each for each in readings if isinstance(each.intent, intents.Unclear))
    return next((Candidate(each, each.probability) for each in unclear), None)


def _worded(reading: Reading) -> bool:
    return reading.wording >= (ASK_WORDING_ADDRESSED if reading.addressed else ASK_WORDING)


def _with_prior(readings: Sequence[Reading], state: State) -> list[Reading]:
    """Moves probability from claims that are too low to the other meanings and to talk."""
    standing = state.standing
    if state.phase is not Phase.CLAIM or not standing or dice.is_covered(standing.value, state.rules):
        return list(readings)
    legal = legal_claims(state)
    weights = [
        each.probability
        * (TOO_LOW_PRIOR if isinstance(each.intent, intents.Claim) and each.intent.value not in legal else 1)
        for each in readings
    ]
    total = sum(weights) + max(0.0, 1 - sum(each.probability for each in readings))
    return [replace(each, probability=weight / total) for each, weight in zip(readings, weights, strict=True)]


def _with_repetition(reading: Reading, conversation: Conversation) -> float:
    question, now = conversation.question, reading.probability
    if question is None or question.about != reading.intent:
        return now
    # Two sentences of talk can both resemble a doubt, however well they are heard.
    if not reading.plain and (question.talked_over or reading.wording < ASK_WHEN_SHY):
        return now
    both = question.certainty * now
    return max(now, both / (both + SAME_BY_CHANCE * (1 - question.certainty) * (1 - now)))


def _rival(best: Reading, others: Sequence[Reading], unweighed: Sequence[Reading]) -> Intent | None:
    if not others or type(others[0].intent) is not type(best.intent):
        return None
    rival, heard = others[0].intent, {each.intent: each.probability for each in unweighed}
    values = {intents.value_of(rival), intents.value_of(best.intent)} - {None}
    return rival if len(values) == 2 and heard[rival] >= RIVAL * heard[best.intent] else None


def needed(risk: Risk, utterance: Utterance, addressed: bool) -> float:
    """The certainty that it takes to act."""
    if utterance.damaged:
        return ACT_DAMAGED
    if utterance.amid_talk and risk >= Risk.CLAIM and not addressed:
        return ACT_AMID_TALK
    return ACT[risk]


def decide(candidate: Candidate, risk: Risk, utterance: Utterance, conversation: Conversation) -> Decision:
    reading, certainty, floor = candidate.reading, candidate.certainty, conversation.floor
    intent, question = reading.intent, conversation.question
    shy = utterance.at < floor.shy_until or bool(question and question.talked_over)

    if utterance.overlap >= ALL_OVERLAP and (reading.ours or certainty < ECHO):
        return Decision.IGNORE
    if isinstance(intent, intents.Unclear):
        return Decision.IGNORE if isinstance(intent, intents.Missed) and shy else Decision.ACT
    if question and question.talked_over and _stray_yes(reading, question, utterance, floor):
        return Decision.IGNORE

    if (
        floor.chatter >= CONVERSATION
        and not reading.addressed
        and _lost_in_talk(candidate, risk, conversation)
    ):
        return Decision.IGNORE
    if question and question.repeated and risk is Risk.DISCARD and not reading.plain:
        return Decision.IGNORE  # one answer was unclear already, so only a plain one ends a game
    if utterance.cut and certainty < ASK_CUT:
        return Decision.IGNORE
    sure = certainty >= needed(risk, utterance, reading.addressed) and candidate.heard_best
    if sure and not utterance.cut and not _backwards(intent):
        return Decision.ACT
    if isinstance(intent, intents.Answer) and not isinstance(intent, intents.Hush):
        again = question is not None and not question.repeated and certainty >= ASK_WHEN_SHY
        return Decision.ASK if again or (conversation.setup and not question) else Decision.IGNORE
    if risk is Risk.NOTHING and not _backwards(intent):
        # Asking would be as much fuss as the reply itself. The wake word alone is easily misheard.
        doubtful = isinstance(intent, intents.Attention) and (shy or floor.chatter)
        return Decision.ACT if reading.addressed and not doubtful else Decision.IGNORE
    return Decision.ASK if reading.addressed or _worth_asking(candidate, floor, shy) else Decision.IGNORE


def _lost_in_talk(candidate: Candidate, risk: Risk, conversation: Conversation) -> bool:
    """In a long conversation, much resembles a call by chance. Whoever really made one says it again."""
    reading, intent, question = candidate.reading, candidate.reading.intent, conversation.question
    if conversation.setup or (question and question.about == intent and not question.talked_over):
        return False
    if isinstance(intent, intents.Answer):
        casual = isinstance(intent, intents.Yes) and (intent.variant == "casual" or not reading.plain)
        return casual and question is not None and question.certainty < ASK_IN_CONVERSATION
    if intent == conversation.floor.passed_over and candidate.certainty >= ASK_WHEN_SHY:
        return False
    return candidate.certainty < (ACT[risk] if reading.plain else ASK_IN_CONVERSATION) or _backwards(intent)


def _stray_yes(reading: Reading, question: Question, utterance: Utterance, floor: Floor) -> bool:
    """Whether it belongs to the talk with which the table has passed over the question."""
    if not isinstance(reading.intent, intents.Yes):
        return False
    if reading.intent.variant == "casual" or reading.wording < 1:
        return True
    late = utterance.at - floor.spoke_at > TAKEN_UP_WITHIN
    in_talk = utterance.amid_talk and question.certainty < ASK_WHEN_SHY
    return question.about is not None and not reading.addressed and (late or in_talk)


def _backwards(intent: Intent) -> bool:
    """As dice that are read out, either order is right."""
    claims = isinstance(intent, intents.Claim | intents.Lifted | intents.Correct)
    return claims and getattr(intent, "form", None) is Form.BACKWARDS


def _worth_asking(candidate: Candidate, floor: Floor, shy: bool) -> bool:
    if candidate.certainty < ASK_AFTER_TALK and (shy or floor.chatter):
        return False
    # Whoever really made a faint call says it again, and is then asked.
    return not shy or candidate.certainty >= ASK_WHEN_SHY or candidate.reading.intent == floor.passed_over


def after_talk(floor: Floor, at: float) -> Floor:
    chatter = floor.chatter + 1
    shy_until = max(floor.shy_until, at + SHY_IN_CHATTER) if chatter >= CHATTER else floor.shy_until
    return replace(floor, chatter=chatter, shy_until=shy_until, passed_over=None)


def after_no_answer(floor: Floor, at: float) -> Floor:
    return replace(floor, shy_until=at + SHY_WHEN_UNANSWERED)
