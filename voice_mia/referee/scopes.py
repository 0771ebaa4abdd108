"""Which parts of the grammars are open in a conversation."""

from dataclasses import replace

from voice_mia.game.events import Claimed, Happened
from voice_mia.game.history import History
from voice_mia.game.state import Phase
from voice_mia.messages.listening import Listening, Scope
from voice_mia.referee.conversation import Conversation, Offer, Paused, Setup
from voice_mia.referee.questions import WhichRule, WhichValue


def by_phase(conversation: Conversation) -> dict[str, Listening]:
    """For the announced phase, and for those that another account may be in."""
    now = listening(conversation)
    others = (Phase.CLAIM, Phase.REVEAL) if conversation.in_play else ()
    rest = now.scopes - {Scope.CLAIM, Scope.REVEAL, Scope.OVER}
    return {phase: replace(now, scopes=rest | {Scope(phase)}) for phase in others} | {conversation.phase: now}


def listening(conversation: Conversation) -> Listening:
    state, question = conversation.shown_state, conversation.question
    scopes = {Scope.ANSWER, question.scope} if question else set()
    match conversation.mode:
        case Paused(during):
            scopes |= {Scope.PAUSED} if isinstance(during, Setup) else {Scope.PAUSED, Scope.BREAK}
        case Offer():
            scopes |= {Scope.OFFER, Scope.ANSWER}
        case Setup(step=step):
            scopes |= {Scope.SETUP, Scope.ANSWER, step}
        case _ if state.seats:
            scopes |= {Scope.GAME, Scope(state.phase)}
            alone = len(state.seats) - len(state.computers) == 1
            more = {
                Scope.PRACTICE: state.practice,
                Scope.COMPUTERS: alone,
                Scope.NO_DICE: state.referee_rolls,
            }
            scopes |= {scope for scope, holds in more.items() if holds}
            scopes |= {Scope.DICTATION} if _table_rule_is_due(conversation.history) else set()
    return Listening(
        frozenset(scopes),
        state.rules,
        tuple(dict.fromkeys((*state.names, *state.expected, *state.may_return))),
        tuple(conversation.memory.rule_sets),
        question.rules if isinstance(question, WhichRule | WhichValue) else (),
        conversation.floor.called,
        state.playing,
        conversation.floor.die,
        by_the_book=not conversation.floor.lively,
    )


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
