"""Putting right what was misheard, misspoken or missed."""

from dataclasses import replace

from voice_mia.game import moves
from voice_mia.game.events import Lifted, Paid
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Illegal, Phase
from voice_mia.referee import announcing, calls
from voice_mia.referee.conversation import Conversation, Handler, Question
from voice_mia.referee.intents import Intent
from voice_mia.referee.lines import line


def undo(talk: Conversation, intent: Intent) -> None:
    step = talk.history.undo()
    talk.correctable = False
    talk.say("undone" if step else "nothing_to_undo")
    if step:
        payers = {name for event in step.events if isinstance(event, Paid) for name in event.names}
        payers |= {move.name for move in step.moves if isinstance(move, moves.Refund)}
        if scores := [announcing.score_of(name, talk.state) for name in talk.state.names if name in payers]:
            talk.say("score", scores=scores)
    talk.say_standing()


def _reopen(talk: Conversation) -> None:
    """Take back the last move alone, keeping any that came with it."""
    step = talk.history.undo()
    if step and step.moves[:-1]:
        talk.history.play(*step.moves[:-1])


def correct(talk: Conversation, intent: Intent) -> None:
    last = talk.history.steps[-1].moves[-1] if talk.correctable else None
    as_claim = replace(intent, kind="claim", variant="")
    if isinstance(last, moves.Reveal | moves.Verdict) and intent.variant != "doubt":
        talk.say("corrected")
        _reopen(talk)
        calls.reveal(talk, intent)
    elif isinstance(last, moves.Claim) and (intent.value or intent.variant == "doubt"):
        if last.value == intent.value:
            talk.say_standing()
            return
        _reopen(talk)
        if intent.value:
            calls.claim(talk, as_claim)
        else:
            calls.doubt(talk, intent)
    elif intent.variant == "doubt":
        calls.doubt(talk, intent)
    elif isinstance(last, moves.Doubt) and intent.value in legal_claims(talk.history.before_last):

        def no_doubt() -> None:
            _reopen(talk)
            calls.claim(talk, as_claim)

        def as_dice() -> None:
            asked = line("ask_dice", value=intent.value)
            talk.ask(Question(asked, lambda: calls.reveal(talk, intent), talk.say_standing, costly=True))

        talk.ask(
            Question(line("ask_claim_not_doubt", name=talk.state.turn, value=intent.value), no_doubt, as_dice)
        )
    elif talk.state.phase is Phase.REVEAL:
        calls.reveal(talk, intent)
    elif talk.state.over:
        talk.refuse(Illegal("game_over"))
    elif intent.value:
        calls.claim(talk, as_claim)
    else:
        calls.lifted(talk, intent)


def that_was(talk: Conversation, intent: Intent) -> None:
    """Give the last claim or doubt to someone else, since a turn went by unheard."""
    assert intent.name
    step = talk.history.steps[-1]
    if not isinstance(step.moves[-1], moves.Claim | moves.Doubt):
        talk.say("nothing_to_give")
        return
    talk.history.undo()
    earlier = [move for move in step.moves[:-1] if not isinstance(move, moves.SetTurn)]
    talk.say("that_was", name=intent.name)
    if not talk.play(*earlier, moves.SetTurn(intent.name), step.moves[-1]):
        del talk.lines[0]
        talk.history.play(*step.moves)


def set_turn(talk: Conversation, intent: Intent) -> None:
    assert intent.name
    if talk.play(moves.SetTurn(intent.name)):
        talk.say_standing()


def nobody_doubted(talk: Conversation, intent: Intent) -> None:
    """Back to before the doubt, even if the dice have been read out since."""
    latest = talk.history.steps[:-3:-1]
    depth = next(
        (n for n, step in enumerate(latest, 1) if any(isinstance(e, Lifted) for e in step.events)), 0
    )
    if depth == 2 and not isinstance(latest[0].moves[-1], moves.Reveal | moves.Verdict):
        depth = 0
    for _ in range(depth):
        talk.history.undo()
    talk.correctable = False
    talk.say("doubt_taken_back" if depth else "no_doubt_stands")
    talk.say_standing()


def restart_round(talk: Conversation, intent: Intent) -> None:
    if not talk.state.over:
        talk.say("round_again")
    talk.play(moves.RestartRound())


def overrule(talk: Conversation, intent: Intent) -> None:
    assert intent.name
    points = intent.number or 1
    charged = intent.kind == "charge"
    talk.play(
        moves.Charge(intent.name, "overruled", points) if charged else moves.Refund(intent.name, points)
    )


HANDLERS: dict[str, Handler] = {
    "undo": undo,
    "correct": correct,
    "that_was": that_was,
    "set_turn": set_turn,
    "nobody_doubted": nobody_doubted,
    "restart_round": restart_round,
    "charge": overrule,
    "refund": overrule,
}
