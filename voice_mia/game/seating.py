"""Changes of seats and rules, and the start of a round, when waiting changes take effect."""

from dataclasses import replace

from voice_mia.game import moves
from voice_mia.game.events import Event, Happened
from voice_mia.game.house_rules import LIMITS, Conflict, HouseRules, change
from voice_mia.game.penalties import end_if_alone
from voice_mia.game.state import MAX_PLAYERS, MIN_PLAYERS, Illegal, Outcome, Seat, State


def seated(move: moves.Start) -> State:
    handicaps = {each.name: each.lives for each in move.terms}
    seats = tuple(
        Seat(name, handicaps.get(name) or move.rules.lives, computer=name in move.computers)
        for name in move.players
    )
    return State(
        move.rules,
        seats,
        strength=move.strength,
        practice=move.practice,
        terms=move.terms,
        no_dice=move.no_dice,
    )


def start(state: State, move: moves.Start) -> Outcome:
    if not MIN_PLAYERS <= len(set(move.players)) == len(move.players) <= MAX_PLAYERS:
        raise Illegal("too_few" if len(move.players) < MIN_PLAYERS else "table_full")
    fresh = replace(seated(move), earlier_winners=state.winners, rolls=state.rolls, game=state.game + 1)
    if not state.series_winner and set(state.series) <= set(move.players):
        fresh = replace(fresh, best_of=state.best_of, before_series=state.before_series)
    return new_round(fresh, move.opener or move.players[0])


def new_round(state: State, starter: str) -> Outcome:
    events: list[Event] = []
    waiting = state.waiting
    state = replace(state, standing=None, waiting=(), rolled=0)
    for move in waiting:
        try:
            state, happened = _rearrange(state, move)
        except Illegal:  # the player has left since
            continue
        events += happened
    if state.over:
        return state, events
    starter = starter if starter in state.playing else state.after(starter)
    events += [Happened("last_round")] if state.ends_with_this_round and not state.deciders else []
    return replace(state, turn=starter, opener=starter), [*events, Happened("starts", starter)]


def next_round(state: State) -> State:
    """The table as it will be once the waiting changes have taken effect."""
    return new_round(state, state.turn)[0] if state.waiting else state


def rearrange(state: State, move: moves.Move) -> Outcome:
    if state.standing is None or _cannot_wait(state, move):
        return _rearrange(state, move)
    _rearrange(next_round(state), move)  # refuse now what couldn't work then
    return replace(state, waiting=(*state.waiting, move)), [_promise(move)]


def _cannot_wait(state: State, move: moves.Move) -> bool:
    """A limit may end this very round, and a driver must not drink for it."""
    if isinstance(move, moves.Terms):
        return move.lives == state.terms_of(move.name).lives and not any(
            isinstance(each, moves.Terms) for each in state.waiting
        )
    return isinstance(move, moves.ChangeRules) and bool(move.keys) and set(move.keys) <= LIMITS


def _promise(move: moves.Move) -> Happened:
    match move:
        case moves.Join(name) | moves.ComeBack(name):
            return Happened("joins_next_round", name)
        case moves.Swap(name, other):
            return Happened("swap_next_round", name, other)
        case moves.Reseat():
            return Happened("reseat_next_round")
    return Happened("rules_next_round")


def _rearrange(state: State, move: moves.Move) -> Outcome:
    match move:
        case moves.ChangeRules(rules, keys):
            rules = _with_some_of(state.rules, rules, keys) if keys else rules
            return _change_rules(state, rules), [Happened("rules_changed")]
        case moves.Terms():
            return _set_terms(state, move), []
        case moves.Reseat(names):
            seats = tuple(sorted(state.seats, key=lambda seat: (*names, seat.name).index(seat.name)))
            return replace(state, seats=seats), [Happened("reseated")]
        case moves.Join(name, after, computer):
            return _join(state, name, after, computer)
        case moves.ComeBack(name) if name in state.may_return:
            return _return(state, name)
        case moves.ComeBack(name):
            if state.seat(name).out or not state.seat(name).away:
                raise Illegal("is_out" if state.seat(name).out else "already_seated", name)
            return state.with_seat(replace(state.seat(name), away=False)), [Happened("came_back", name)]
        case moves.Swap(name, other):
            if name == other:
                raise Illegal("not_now")
            swapped = {name: state.seat(other), other: state.seat(name)}
            seats = tuple(swapped.get(seat.name, seat) for seat in state.seats)
            return replace(state, seats=seats), [Happened("swapped", name, other)]
    raise Illegal("not_now")


def _with_some_of(rules: HouseRules, others: HouseRules, keys: tuple[str, ...]) -> HouseRules:
    try:
        return change(rules, {key: others.value(key) for key in keys})
    except Conflict:  # with a rule that has come since, and the table expects what it put off
        return others


def _set_terms(state: State, terms: moves.Terms) -> State:
    seat, lives = state.seat(terms.name), state.rules.lives
    shift = (terms.lives or lives) - (state.terms_of(terms.name).lives or lives)
    if shift and not (seat.out or state.over):
        state = state.with_seat(replace(seat, lives=max(1, seat.lives + shift)))
    return replace(state, terms=with_terms(state.terms, terms))


def with_terms(all_terms: tuple[moves.Terms, ...], terms: moves.Terms) -> tuple[moves.Terms, ...]:
    others = tuple(each for each in all_terms if each.name != terms.name)
    return others if terms == moves.Terms(terms.name) else (*others, terms)


def _change_rules(state: State, rules: HouseRules) -> State:
    shift = rules.lives - state.rules.lives
    seats = tuple(
        seat
        if seat.out or (rules.swimming and not shift) or (shift and state.terms_of(seat.name).lives)
        else replace(seat, lives=max(1, seat.lives + shift))
        for seat in state.seats
    )
    state = replace(state, rules=rules, seats=seats)
    return state if rules.meier_makes_rule else replace(state, table_rule=None, rule_maker=None)


def _join(state: State, name: str, after: str | None, computer: bool) -> Outcome:
    if name.lower() in map(str.lower, state.names):
        raise Illegal("already_seated", name)
    if len(state.seats) >= MAX_PLAYERS:
        raise Illegal("table_full")
    after = after if after in state.names else state.names[-1]
    lives = min((seat.lives for seat in state.seats if not seat.out), default=state.rules.lives)
    place = state.names.index(after) + 1
    seats = (*state.seats[:place], Seat(name, lives, computer=computer), *state.seats[place:])
    departed = tuple(seat for seat in state.departed if seat.name != name)
    return replace(state, seats=seats, departed=departed), [Happened("joined", name, after)]


def _return(state: State, name: str) -> Outcome:
    (seat,) = (each for each in state.departed if each.name == name)
    if seat.out or state.over:
        raise Illegal("game_over" if state.over else "is_out", name)
    state, events = _join(state, name, seat.sat_after, seat.computer)
    return state.with_seat(replace(seat, away=False, sat_after=None)), events


def leave(state: State, name: str) -> Outcome:
    if name not in state.names:
        if name not in state.expected:
            raise Illegal("not_seated", name)
        waiting = tuple(move for move in state.waiting if not _joins(move, name))
        put_off = tuple(each for each in state.put_off if not _joins(each.change, name))
        return replace(state, waiting=waiting, put_off=put_off), [Happened("left", name)]
    if len(state.seats) == 1:
        raise Illegal("too_few")
    gone = replace(state.seat(name), sat_after=state.names[state.names.index(name) - 1])
    # The seat stays until the next turn is worked out from it.
    state, events = _step_away(state, replace(state.seat(name), out=True), "left")
    opener = state.turn if state.opener == name else state.opener
    seats = tuple(seat for seat in state.seats if seat.name != name)
    maker = None if state.rule_maker == name else state.rule_maker
    tied = () if name in state.tied else state.tied
    return replace(
        state, seats=seats, opener=opener, rule_maker=maker, departed=(*state.departed, gone), tied=tied
    ), events


def _joins(move: moves.Move, name: str) -> bool:
    return isinstance(move, moves.Join) and move.name == name


def sit_out(state: State, name: str) -> Outcome:
    seat = state.playing_seat(name)
    if len(state.playing) <= MIN_PLAYERS:
        raise Illegal("too_few_to_sit_out")
    return _step_away(state, replace(seat, away=True), "sits_out")


def _step_away(state: State, seat: Seat, kind: str) -> Outcome:
    state = state.with_seat(seat)
    if state.over:
        return state, [Happened(kind, seat.name)]
    state, ending = end_if_alone(state)
    state, restart = mend_round(state)
    return state, [Happened(kind, seat.name), *ending, *restart]


def mend_round(state: State) -> Outcome:
    """Start the round again if it has lost its claimant or the player on turn."""
    standing = state.standing
    involved = {state.turn, *((standing.claimant, standing.handed_back_by or state.turn) if standing else ())}
    if state.over or not involved <= set(state.playing):
        return new_round(state, state.turn)
    return state, []
