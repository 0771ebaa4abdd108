"""The game's events and state as lines."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from voice_mia.game import dice, moves
from voice_mia.game.events import Claimed, Event, Happened, Lifted, Paid, Revealed
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.state import Lift, Phase, State
from voice_mia.messages.lines import Line, line

SMALL_TABLE = 4  # players
_VITAL = frozenset({"won", "lost", "ended", "spared", "reversed", "refunded", "last_round", "drawn"})


_PROMISES: dict[type[moves.Move], str] = {
    moves.Leave: "will_leave",
    moves.SitOut: "will_sit_out",
    moves.Join: "will_join",
    moves.ComeBack: "will_join",
    moves.SetTurn: "will_start",
    moves.Swap: "will_swap",
    moves.Reseat: "will_reseat",
    moves.LastRound: "will_be_last",
}


def announce(events: Iterable[Event], state: State) -> list[Line]:
    lines = [said for event in events for said in _lines(event, state)]
    # One cause may bring several bills, where somebody pays double.
    lines = [said for n, said in enumerate(lines) if not _cause_again(said, lines[:n])]
    if lines and _awaited(state):
        return [*(each for each in lines if each.key != "starts"), standing(state)]
    return lines


def _cause_again(said: Line, before: list[Line]) -> bool:
    return said.key.startswith("cause_") and any(each.key == said.key for each in before)


def _lines(event: Event, state: State) -> list[Line]:
    # Where the referee has rolled the dice, it reads them out itself.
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
            return _to_serve(event, state) if state.rules.served else _penalty(event, state)
        case Happened("won", name) if state.called:
            return [*scores(state), Line("won", {"name": name}, vital=True)]
        case Happened("tied"):
            return [*scores(state), standing(state)]
        case Happened("deciding_round"):
            return [line("deciding_round", names=state.deciders)]
        case Happened("reseated"):
            return [Line("reseated", {"names": state.names}, vital=True)]
        case Happened("refunded", str(name)) if drinking(state):
            return [Line("let_off", {"names": [name]}, vital=True)]
        case Happened("joined", name, other) if drinking(state) or name not in state.names:
            return [line("joined_plainly", name=name, other=other)]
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


def drinking(state: State) -> bool:
    """Nobody keeps count at such a table, so totals are told only when asked for."""
    return state.rules.served and state.rules.ending == "never"


def _to_serve(paid: Paid, state: State) -> list[Line]:
    orders: dict[str, list[str]] = defaultdict(list)
    for name in paid.names:
        orders[{"sips": "drink", "points": "takes_points"}.get(state.stakes_of(name), "owes")].append(name)
    lines = [line(f"cause_{paid.reason}", names=paid.names)]
    for key, names in orders.items():
        everybody = key == "drink" and len(names) == len(state.seats) > 2
        lines.append(line("all_drink" if everybody else key, names=names, points=paid.points))
    if not drinking(state):
        lines += _in_trouble(paid)
        if len(paid.names) == 1 and paid.lives[0]:
            left = _amount(paid.lives[0], paid.names[0], state)
            lines.append(
                line("until_zero" if state.rules.swimming else "until_out", name=paid.names[0], left=left)
            )
    return [replace(said, vital=True) for said in lines]


def _amount(count: int, name: str, state: State) -> Line:
    return line("in_points" if state.stakes_of(name) == "points" else "in_stakes", count=count)


def _in_trouble(paid: Paid) -> list[Line]:
    swimmers = [
        name for name, left in zip(paid.names, paid.lives, strict=True) if not left and name not in paid.out
    ]
    groups = {"swimmers": swimmers, "players_out": paid.out}
    return [Line(key, {"names": names}, vital=True) for key, names in groups.items() if names]


def _penalty(paid: Paid, state: State) -> list[Line]:
    after = []
    if len(paid.names) > 1:
        result, after = line("pay_each", points=paid.points), _in_trouble(paid)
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
        key = "score_drunk" if state.stakes_of(name) == "sips" else "score_paid"
        return line(key, name=name, total=_amount(seat.paid, name, state))
    if state.rules.served and seat.lives and not seat.out:
        return line("score_to_serve", name=name, left=_amount(seat.lives, name, state))
    return line(
        "score_out" if seat.out else "score_left" if seat.lives else "score_swims", name=name, left=seat.lives
    )


def mended_scores(names: Collection[str], before: State, state: State) -> list[Line]:
    """Of those whose penalties have been taken back or put right."""
    if not (seated := [name for name in state.names if name in names]):
        return []
    if not drinking(state):
        return [line("score", scores=[score_of(name, state) for name in seated])]
    spared = [
        name for name in seated if name in before.names and state.seat(name).paid < before.seat(name).paid
    ]
    return [line("let_off", names=spared)] if spared else []


def promises(made: Iterable[moves.Move], until: str) -> list[Line]:
    """What will happen to whom, and when."""
    names: dict[str, list[str]] = defaultdict(list)
    for move in made:
        names[_PROMISES.get(type(move), "will_count")].append(getattr(move, "name", ""))
    return [line(key, names=some, when=line(f"when_{until}")) for key, some in names.items()]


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


def term(key: str, names: Collection[str], state: State, lives: int | None = None) -> Line:
    plain = line(key, names=names, number=lives)
    return replace(plain, key=f"{key}_sips", otherwise=plain) if state.rules.stakes == "sips" else plain


def terms(state: State) -> list[Line]:
    lines = []
    for each in (each for each in state.terms if each.name in state.names):
        holds = {
            "handicap_on": each.lives and state.rules.ending != "never",
            "pays_more_double": each.times == 2,
            "pays_more_triple": each.times == 3,
            "driver_on": each.driver,
        }
        lines += [term(key, [each.name], state, each.lives) for key in holds if holds[key]]
    return lines


def worth_telling(settings: dict[str, str], rules: HouseRules) -> dict[str, str]:
    """Lives mean nothing where nobody goes out."""
    idle = ("lives", "swimming") if rules.ending == "never" else ()
    return {key: value for key, value in settings.items() if key not in idle}


def table_rule(state: State) -> Line:
    return line("table_rule", text=state.table_rule) if state.table_rule else line("no_table_rule")


def standing(state: State) -> Line:
    """Where play stands, and what the table has to do next."""
    claim = state.standing
    if state.tied:
        return Line("tied", {"names": state.tied}, vital=True)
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
