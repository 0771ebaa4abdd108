"""The game's events and state as lines."""

from collections import defaultdict
from collections.abc import Iterable

from voice_mia.game import dice
from voice_mia.game.events import Claimed, Event, Happened, Lifted, Paid, Revealed
from voice_mia.game.state import Lift, Phase, State
from voice_mia.messages.lines import Line, line

SMALL_TABLE = 4  # players
_VITAL = frozenset({"won", "lost", "ended", "spared", "reversed", "refunded"})


def announce(events: Iterable[Event], state: State) -> list[Line]:
    lines = [said for event in events for said in _lines(event, state)]
    if lines and _awaited(state):
        return [*(each for each in lines if each.key != "starts"), standing(state)]
    return lines


def _lines(event: Event, state: State) -> list[Line]:
    # Where the dice are a computer player's, the referee reads them out itself.
    own = "_virtual" if state.standing and state.standing.virtual else ""
    match event:
        case Claimed(_, value, receiver, shown):
            if shown:
                return [line(f"claimed_shown{own}", value=value, name=event.name)]
            if state.rules.say_once:
                return [line("claimed_secretly", name=receiver)]
            if state.standing and state.standing.row > 1:
                return [line("claimed_counter", value=value, name=receiver, points=2 * state.standing.row)]
            covered = dice.is_covered(value, state.rules)
            return [line("claimed_covered" if covered else "claimed", value=value, name=receiver)]
        case Lifted(doubter, claimant):
            return [line(f"doubted{own}" if doubter else f"shows_it{own}", name=doubter, other=claimant)]
        case Revealed(_, claim, value, _, doubter) if value and (
            value != claim or (doubter and value != dice.MEIER)
        ):
            return [Line("revealed", {"value": value}, vital=True)]
        case Paid():
            return penalty(event, state)
        case Happened("lost"):
            return [Line("lost", {"names": [seat.name for seat in state.seats if seat.out]}, vital=True)]
        case Happened("refunded", str(name)) if name in state.names:
            return [Line("refunded", {"name": name, "score": score_of(name, state)}, vital=True)]
        case Happened("joined", str(name), other):
            return [line("joined", name=name, other=other, score=score_of(name, state))]
        case Happened("best_of"):
            return [line("best_of", count=state.best_of)]
        case Happened("rule_made"):
            return [table_rule(state)]
        case Happened(kind, name, other) if kind != "rules_changed":
            return [Line(kind, {"name": name, "other": other}, vital=kind in _VITAL)]
    return []


def penalty(paid: Paid, state: State) -> list[Line]:
    after = []
    if len(paid.names) > 1:
        result = line("pay_each", points=paid.points)
        swimmers = [
            n for n, left in zip(paid.names, paid.lives, strict=True) if not left and n not in paid.out
        ]
        groups = {"swimmers": swimmers, "players_out": paid.out}
        after = [Line(key, {"names": names}, vital=True) for key, names in groups.items() if names]
    elif state.rules.ending == "never":
        result = line("pays_counted", points=paid.points, total=paid.totals[0])
    else:
        result = line(
            "is_now_out" if paid.out else "is_down_to" if paid.lives[0] else "swims", left=paid.lives[0]
        )
        if paid.points > 1:
            result = line("pays_several", points=paid.points, result=result)
    return [Line(f"paid_{paid.reason}", {"names": paid.names, "result": result}, vital=True), *after]


def score_of(name: str, state: State) -> Line:
    seat = state.seat(name)
    if state.rules.ending == "never":
        return line("score_paid", name=name, total=seat.paid)
    return line(
        "score_out" if seat.out else "score_left" if seat.lives else "score_swims", name=name, left=seat.lives
    )


def scores(state: State) -> list[Line]:
    """A large table hears each number once, and the largest group isn't named."""
    if len(state.seats) <= SMALL_TABLE:
        return [line("score", scores=[score_of(name, state) for name in state.names])]
    groups: dict[int, list[str]] = defaultdict(list)
    for seat in state.seats:
        groups[seat.paid if state.rules.ending == "never" else -1 if seat.out else seat.lives].append(
            seat.name
        )
    rest = max(groups, key=lambda number: (number >= 0, len(groups[number])))
    lines = [
        line("score_group_out" if number < 0 else "score_group", names=groups[number], count=number)
        for number in sorted(groups, reverse=True)
        if number != rest or len(groups[rest]) < 3
    ]
    if len(groups[rest]) < 3:
        return lines
    return [*lines, line("score_rest" if lines else "score_all", left=rest)]


def table_rule(state: State) -> Line:
    return line("table_rule", text=state.table_rule) if state.table_rule else line("no_table_rule")


def standing(state: State) -> Line:
    """Where play stands, and what the table has to do next."""
    claim = state.standing
    if state.phase is Phase.OVER:
        return line("stands_won", name=state.winner) if state.winner else line("game_over")
    if awaited := _awaited(state):
        return line("computers_wait", names=awaited)
    if claim is None:
        return line("starts", name=state.turn)
    if claim.lift:
        return line("stands_lifted", name=claim.claimant, value=claim.value)
    if claim.handed_back_by:
        return line("raise_or_show", name=state.turn)
    if state.rules.say_once:
        return line("stands_secretly", name=state.turn, other=claim.claimant)
    return line("stands", name=state.turn, other=claim.claimant, value=claim.value)


def _awaited(state: State) -> list[str]:
    """The people who sit out, if the computers have nobody else to play with."""
    alone = set(state.playing) <= set(state.computers) and not state.over
    return [seat.name for seat in state.seats if alone and seat.away and not seat.computer]


def now(state: State) -> Line:
    """Where play stands, as part of a sentence."""
    claim = state.standing
    if claim is None:
        return line("now_starts", name=state.turn)
    if claim.lift:
        return line(
            "now_doubted" if claim.lift is Lift.DOUBTED else "now_shown",
            name=state.turn,
            other=claim.claimant,
        )
    if claim.handed_back_by:
        return line("now_handed_back", name=state.turn)
    key = "now_claimed_secretly" if state.rules.say_once else "now_claimed"
    return line(key, name=state.turn, other=claim.claimant, value=claim.value)


def to_beat(state: State) -> Line:
    claim = state.standing
    if claim is None or claim.lift:
        return standing(state)
    if state.rules.say_once:
        return line("beat_secret")
    if not dice.above(claim.value, state.rules):
        return line("unbeatable", value=claim.value)
    return line("match_or_beat" if state.rules.equal_claims else "beat", value=claim.value)
