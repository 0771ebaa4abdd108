"""The transitions: `apply` takes a state and a move to the next state and its events."""

from dataclasses import replace

from voice_mia.game import dice, moves, naming, postponing, rounds, seating, showdown
from voice_mia.game.dice import MEIER
from voice_mia.game.events import Claimed, Event, Happened, Lifted
from voice_mia.game.penalties import Bill, pay
from voice_mia.game.state import MIN_PLAYERS, Illegal, Lift, Outcome, Phase, Standing, State

MOST_ROLLS = 2  # in a turn, and the second is blind


def apply(state: State, move: moves.Move) -> Outcome:
    """Raises `Illegal`, with the reason, if the move isn't allowed."""
    if isinstance(move, moves.Start):
        return seating.start(state, move)
    if state.phase is Phase.SETUP:
        raise Illegal("not_now")
    match move:
        case moves.ComeBack(name) if postponing.is_going(state, name):
            return postponing.stay(state, name)
        case (
            moves.ChangeRules()
            | moves.Join()
            | moves.ComeBack()
            | moves.Swap()
            | moves.Reseat()
            | moves.Terms()
        ):
            return seating.rearrange(state, move)
        case moves.PutOff():
            return postponing.put_off(state, move)
        case moves.Rename():
            return naming.rename(state, move)
        case moves.PlayOff():
            return rounds.play_off(state)
        case moves.Draw():
            return rounds.draw(state)
        case moves.NoDice(on):
            return replace(state, no_dice=on), [Happened("no_dice" if on else "own_dice")]
        case moves.Leave(name):
            return seating.leave(state, name)
        case moves.Refund(name, points):
            return _refund(state, name, points)
        case moves.Automatic():
            return state, []
        case moves.Forget(name):
            return state, [Happened("forgotten" if name else "league_reset", name)]
        case moves.SetStrength(strength):
            return replace(state, strength=strength), [Happened(f"strength_{strength}")]
        case moves.BestOf(games):
            since = state.before_series if state.best_of else len(state.earlier_winners)
            return replace(state, best_of=games, before_series=since), [Happened("best_of")]
    if state.over:
        raise Illegal("game_over")
    match move:
        case moves.SitOut(name):
            return seating.sit_out(state, name)
        case moves.Charge(name, reason, points):
            return _charge(state, Bill((name,), points, reason))
        case moves.ChargeTogether(names, points):
            return _charge(state, Bill(names, points, "overruled"))
        case moves.MakeRule(text):
            if not state.rules.meier_makes_rule:
                raise Illegal("not_now")
            return replace(state, table_rule=text or None, rule_maker=None), [Happened("rule_made")]
        case moves.SetTurn(name):
            return _set_turn(state, name)
        case moves.LastRound(called):
            kind = "last_round" if called else "last_round_off"
            return replace(state, last_round=called or bool(state.deciders)), [Happened(kind)]
        case moves.Stop():
            return rounds.stop(state)
        case moves.RestartRound():
            return seating.new_round(state, state.opener)
        case moves.Riedo() if state.rules.riedo:
            return _end_round(state, Bill(state.playing, 1, "riedo"), state.turn)
    if state.standing and state.standing.lift:
        return _under_the_cup(state, state.standing, move)
    return _on_turn(state, move)


def legal_claims(state: State) -> tuple[int, ...]:
    """The values that the player on turn may claim, from low to high."""
    standing, rules = state.standing, state.rules
    if state.phase is not Phase.CLAIM:
        return ()
    if standing is None:
        return dice.ranking(rules)
    may_equal = rules.equal_claims or (rules.counter_meier and standing.value == MEIER)
    equal = (standing.value,) if may_equal and not standing.handed_back_by else ()
    higher = (*equal, *dice.above(standing.value, rules))
    if rules.specials == "in-order" or standing.value == MEIER or MEIER not in higher:
        return higher
    return tuple(
        value for value in dice.ranking(rules) if value in higher or dice.goes_any_time(value, rules)
    )


def may_doubt(state: State, name: str) -> bool:
    """Whether that player may doubt out of turn."""
    claim = state.standing
    open_to_all = claim and not claim.lift and not claim.handed_back_by and state.rules.doubter == "anyone"
    return bool(claim and open_to_all and name != claim.claimant and name in state.playing)


def _under_the_cup(state: State, standing: Standing, move: moves.Move) -> Outcome:
    match move:
        case moves.Reveal(value) if value in dice.VALUES:
            return showdown.settle(state, standing, value)
        case moves.Verdict(true):
            return showdown.settle_by_verdict(state, standing, true)
    raise Illegal("need_dice")


def _on_turn(state: State, move: moves.Move) -> Outcome:
    rules, turn, standing = state.rules, state.turn, state.standing
    match move:
        case moves.Claim(value, unseen):
            return _claim(state, value, unseen)
        case moves.Roll(value) if (turn in state.computers or state.referee_rolls) and value in dice.VALUES:
            if state.rolled >= MOST_ROLLS:
                raise Illegal("rolled_twice")
            return replace(state, rolls=state.rolls + 1, rolled=state.rolled + 1), []
        case moves.Doubt() | moves.PassOn() | moves.HandBack() if standing and state.rolled:
            raise Illegal("has_rolled")
        case moves.Slip():
            state, paid = pay(state, [Bill((turn,), 1, "slip")])
            state, started = rounds.finish(state, state.after(turn))
            return state, paid + started
    if standing is None:
        raise Illegal("no_claim")
    if isinstance(move, moves.LowClaim) and rules.low_claim == "penalty":
        return _end_round(state, Bill((turn,), 1, "low_claim"), turn)
    if standing.handed_back_by:
        if not isinstance(move, moves.ShowIt):
            raise Illegal("raise_or_show")
        offered = replace(standing, lift=Lift.OFFERED)
        return replace(state, standing=offered, turn=standing.handed_back_by), [Lifted(None, turn)]

    below_meier = dice.rank(standing.value, rules) < dice.rank(MEIER, rules)
    match move:
        case moves.Doubt(name) if name is None or may_doubt(state, name):
            doubted, doubter = replace(standing, lift=Lift.DOUBTED), name or turn
            return replace(state, standing=doubted, turn=doubter), [Lifted(doubter, standing.claimant)]
        case moves.GiveUp():
            reason = "took_meier" if dice.is_covered(standing.value, rules) else "gave_up"
            price = dice.price(standing.value, rules)
            return _end_round(state, Bill((turn,), standing.row * price, reason), turn)
        case moves.PassOn() | moves.HandBack() if not below_meier:
            raise Illegal("not_on_meier")
        case moves.PassOn():
            if rules.pass_unseen != "same":
                raise Illegal("must_raise" if rules.pass_unseen == "raise" else "must_roll")
            receiver = state.after(turn)
            state = replace(state, standing=replace(standing, claimant=turn), turn=receiver)
            return state, [Claimed(turn, standing.value, receiver, shown=False)]
        case moves.HandBack() if rules.hand_back:
            state = replace(state, standing=replace(standing, handed_back_by=turn), turn=standing.claimant)
            return state, [Happened("handed_back", standing.claimant, turn)]
    raise Illegal("not_now")


def _claim(state: State, value: int, unseen: bool) -> Outcome:
    rules, turn, standing = state.rules, state.turn, state.standing
    if value not in legal_claims(state):
        raise Illegal("too_low")
    virtual = bool(state.rolled or (standing and standing.virtual and (unseen or standing.handed_back_by)))
    if turn in state.computers and not virtual:
        raise Illegal("speaks_for_itself", turn)
    events: list[Event] = []
    if standing and standing.value == value and rules.reverse_on_equal:
        state = replace(state, direction=-state.direction)
        events.append(Happened("reversed"))
    row = 1
    if standing and rules.counter_meier and dice.is_covered(value, rules):
        row = standing.row + (standing.value == MEIER)
    receiver = (standing and standing.handed_back_by) or state.after(turn)
    shown = dice.is_shown(value, rules)
    claim = Standing(value, turn, row, lift=Lift.SHOWN if shown else None, virtual=virtual)
    return replace(state, standing=claim, turn=receiver, rolled=0), [
        *events,
        Claimed(turn, value, receiver, shown),
    ]


def _charge(state: State, bill: Bill) -> Outcome:
    for name in bill.names:
        if state.seat(name).out:
            raise Illegal("is_out", name)
        if name in state.computers and bill.reason != "overruled":
            raise Illegal("never_slips", name)
    state, paid = pay(state, [bill])
    state, restart = seating.mend_round(state)
    return state, paid + restart


def _end_round(state: State, bill: Bill, starter: str) -> Outcome:
    state, paid = pay(state, [bill])
    state, started = rounds.finish(state, starter)
    return state, paid + started


def _set_turn(state: State, name: str) -> Outcome:
    state.playing_seat(name)
    state, standing = state if name == state.turn else replace(state, rolled=0), state.standing
    if standing is None:
        return replace(state, turn=name, opener=name), []
    # Nobody answers their own claim, so it must have come from the player before.
    claimant = state.after(name, -1) if standing.claimant == name else standing.claimant
    return replace(state, turn=name, standing=replace(standing, claimant=claimant, handed_back_by=None)), []


def _refund(state: State, name: str, points: int) -> Outcome:
    seat = state.seat(name)
    lives = seat.lives
    if state.rules.ending != "never":
        lives += points - (seat.out and state.rules.swimming)
    state = state.with_seat(replace(seat, lives=lives, paid=max(0, seat.paid - points), out=False))
    events: list[Event] = [Happened("refunded", name)]
    still_lost = state.rules.ending == "first-out" and any(seat.out for seat in state.seats)
    if state.called:
        decided, result = rounds.call_the_game(state)
        return (state, events) if decided.winner == state.winner else (decided, events + result)
    if state.over and seat.out and not still_lost and len(state.playing) >= MIN_PLAYERS:
        state, started = seating.new_round(replace(state, over=False, winner=None), name)
        events += started
    return state, events
