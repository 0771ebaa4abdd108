"""The calls of play: claims, doubts, the dice, and the calls that house rules add."""

from dataclasses import replace

from voice_mia.game import dice, moves
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Illegal, Phase, Standing
from voice_mia.referee import announcing
from voice_mia.referee.conversation import Conversation, Handler, Question
from voice_mia.referee.intents import Form, Intent
from voice_mia.referee.lines import line


def claim(talk: Conversation, intent: Intent) -> None:
    state, value = talk.state, intent.value
    standing, rules = state.standing, state.rules
    assert value is not None
    talk.correctable = False
    if intent.variant == "unseen" and rules.pass_unseen == "off":
        talk.refuse(Illegal("must_roll"))
    elif standing and value == standing.value and not _clearly_anew(talk, intent, standing):
        _repeated(talk, intent, standing)
    elif intent.form is Form.NUMBER and dice.number_is_forbidden(value, rules):
        asked = line("ask_slip", name=state.turn, value=value)
        talk.ask(Question(asked, lambda: talk.play(moves.Slip()), lambda: say_again(talk), costly=True))
    elif standing is None or value in legal_claims(state):
        talk.play(moves.Claim(value))
    elif dice.is_covered(standing.value, rules) and not standing.handed_back_by:
        _below_covered_meier(talk, intent, standing)
    else:
        _too_low(talk, value)


def say_again(talk: Conversation) -> None:
    talk.say("say_again", name=talk.state.turn)


def _clearly_anew(talk: Conversation, intent: Intent, standing: Standing) -> bool:
    countered = talk.state.rules.counter_meier and standing.value == dice.MEIER
    return intent.variant == "same" or (countered and not talk.state.rules.say_once)


def _repeated(talk: Conversation, intent: Intent, standing: Standing) -> None:
    """The standing claim was heard again: an echo, an equal claim, or a breach of `say-once`."""
    state = talk.state
    may_equal = standing.value in legal_claims(state)

    def equal() -> None:
        claim(talk, replace(intent, variant="same"))

    def said_by(answer: Intent) -> bool:
        if answer.kind != "name" or answer.name is None:
            return False
        if may_equal and answer.name == state.turn:
            equal()
        else:
            talk.play(moves.Charge(answer.name, "said_twice"))
        return True

    if state.rules.say_once:
        talk.ask(
            Question(
                line("ask_said_twice", name=standing.claimant),
                lambda: talk.play(moves.Charge(standing.claimant, "said_twice")),
                talk.say_standing,
                said_by,
                scope="who",
                costly=True,
            )
        )
    elif may_equal:
        asked = line("ask_equal", name=state.turn, value=standing.value)
        talk.ask(Question(asked, equal, talk.say_standing, about=intent, again=equal))
    else:
        _too_low(talk, standing.value)


def _too_low(talk: Conversation, value: int) -> None:
    if talk.state.rules.low_claim == "retry":
        talk.refuse(Illegal("too_low"))
        return
    asked = line("ask_low_claim", name=talk.state.turn, value=value)
    talk.ask(Question(asked, lambda: talk.play(moves.LowClaim()), lambda: say_again(talk), costly=True))


def _below_covered_meier(talk: Conversation, intent: Intent, standing: Standing) -> None:
    state = talk.state

    def take() -> None:
        after, _ = apply(state, moves.GiveUp())
        still_in = not after.over and after.turn == state.turn
        talk.play(moves.GiveUp(), *([moves.Claim(intent.value)] if still_in and intent.value else []))

    if intent.variant == "believing":
        take()
    else:
        asked = line("ask_taking_meier", name=state.turn, value=standing.value)
        talk.ask(Question(asked, take, talk.say_standing, costly=True))


def relative_claim(talk: Conversation, intent: Intent) -> None:
    """ "One higher" and "same"."""
    state = talk.state
    if state.standing is None:
        talk.refuse(Illegal("no_claim"))
    elif intent.kind == "same":
        claim(talk, Intent("claim", "same", state.standing.value))
    elif higher := dice.above(state.standing.value, state.rules):
        claim(talk, Intent("claim", value=higher[0]))
    else:
        talk.lines.append(announcing.to_beat(state))


def believe(talk: Conversation, intent: Intent) -> None:
    standing = talk.state.standing
    if standing and dice.is_covered(standing.value, talk.state.rules):
        talk.play(moves.GiveUp())
    else:
        talk.lines.append(announcing.to_beat(talk.state))


def reveal_move(intent: Intent) -> moves.Move:
    return moves.Reveal(intent.value) if intent.value else moves.Verdict(intent.variant == "true")


def reveal(talk: Conversation, intent: Intent) -> None:
    talk.play(reveal_move(intent))


def lifted(talk: Conversation, intent: Intent) -> None:
    """Dice or a verdict while a claim still stands: the cup may have gone up without a word."""
    state, value = talk.state, intent.value
    standing = state.standing
    if value and talk.history.steps[-1].moves[-1] == moves.Reveal(value):
        # The table often repeats what was under the cup, and that opens no round.
        as_claim = replace(intent, kind="claim", variant="")
        asked = line("ask_new_claim", name=state.turn, value=value)
        talk.ask(Question(asked, lambda: claim(talk, as_claim), talk.say_standing, costly=True))
    elif value and (standing is None or (intent.variant != "only" and value in legal_claims(state))):
        claim(talk, replace(intent, kind="claim", variant=""))
    elif standing is None:
        if intent.addressed:
            talk.refuse(Illegal("no_claim"))
    else:

        def yes() -> None:
            lift = moves.ShowIt() if standing.handed_back_by else moves.Doubt()
            try:
                apply(apply(state, lift)[0], reveal_move(intent))
            except Illegal:  # the verdict is not enough, so the dice are asked for
                talk.play(lift)
                return
            talk.play(lift, reveal_move(intent))
            del talk.lines[0]  # the dice need no asking for

        talk.correctable = False
        talk.ask(Question(line("ask_lifted", name=state.turn), yes, talk.say_standing, costly=True))


def penalty_call(talk: Conversation, intent: Intent) -> None:
    """A dropped die or a broken table rule. The referee can't tell voices apart, so "I" needs a name."""
    if intent.kind == "breach" and not talk.state.table_rule:
        talk.say("no_table_rule")
        return
    points = intent.number or (2 if intent.variant == "both" else 1)
    if intent.kind == "dropped_die" and points > 2:
        talk.say("only_two_dice")
        return

    def charge(name: str) -> None:
        talk.play(moves.Charge(name, intent.kind, points))

    if intent.name:
        charge(intent.name)
    else:
        talk.ask_who(line("ask_who"), charge, again=intent.kind)


def table_rule(talk: Conversation, intent: Intent) -> None:
    def again() -> None:
        talk.history.undo()
        talk.say("rule_again")

    if talk.play(moves.MakeRule(intent.text)):
        # No question is put, but a "no" straight after the read-back should work.
        talk.question = Question(announcing.table_rule(talk.state), talk.say_standing, again)


def doubt(talk: Conversation, intent: Intent) -> None:
    if talk.state.phase is Phase.REVEAL:
        talk.say("need_dice")
    else:
        talk.play(moves.Doubt())


def _move(move: moves.Move) -> Handler:
    return lambda talk, _: talk.play(move)


HANDLERS: dict[str, Handler] = {
    "claim": claim,
    "one_higher": relative_claim,
    "same": relative_claim,
    "believe": believe,
    "doubt": doubt,
    "reveal": reveal,
    "lifted": lifted,
    "give_up": _move(moves.GiveUp()),
    "pass_on": _move(moves.PassOn()),
    "hand_back": _move(moves.HandBack()),
    "show_it": _move(moves.ShowIt()),
    "riedo": _move(moves.Riedo()),
    "dropped_die": penalty_call,
    "breach": penalty_call,
    "table_rule": table_rule,
}
