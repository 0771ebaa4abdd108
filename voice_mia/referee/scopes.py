"""Which parts of the grammars are open in a conversation."""

from voice_mia.game import moves
from voice_mia.game.events import Claimed, Happened, Revealed
from voice_mia.game.history import History
from voice_mia.messages.listening import Listening, Round, Scope
from voice_mia.referee.conversation import Conversation, Offer, Paused, Setup
from voice_mia.referee.questions import WhichRule


def listening(conversation: Conversation) -> Listening:
    state, question = conversation.shown_state, conversation.question
    scopes = {Scope.ANSWER, question.scope} if question else set()
    match conversation.mode:
        case Paused():
            scopes |= {Scope.PAUSED}
        case Offer():
            scopes |= {Scope.OFFER, Scope.ANSWER}
        case Setup(step=step):
            scopes |= {Scope.SETUP, Scope.ANSWER, step}
        case _ if state.seats:
            scopes |= {Scope.GAME, Scope(state.phase)}
            scopes |= {Scope.DICTATION} if _table_rule_is_due(conversation.history) else set()
    return Listening(
        frozenset(scopes),
        state.rules,
        (*state.names, *(move.name for move in state.waiting if isinstance(move, moves.Join))),
        tuple(conversation.memory.rule_sets),
        (question.new[0], question.old[0]) if isinstance(question, WhichRule) else (),
        conversation.floor.called,
        Round(
            state.standing.value if state.standing else None, _just_shown(conversation.history), state.playing
        ),
    )


def _just_shown(history: History) -> frozenset[int]:
    shown = (event for event in history.events if isinstance(event, Revealed) and not history.state.standing)
    return frozenset(value for event in shown for value in (event.claim, event.dice) if value)


def _table_rule_is_due(history: History) -> bool:
    """From the Meier until the next claim."""
    if history.state.rule_maker is None or history.state.over:
        return False
    for event in (event for step in history.this_game() for event in reversed(step.events)):
        match event:
            case Happened("makes_rule"):
                return True
            case Claimed(name) if name not in history.state.computers:
                return False
    return False
