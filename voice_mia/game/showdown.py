"""What happens when the cup is lifted."""

from dataclasses import replace

from voice_mia.game import dice as values
from voice_mia.game.dice import MEIER
from voice_mia.game.events import Event, Happened, Revealed
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.penalties import Bill, pay
from voice_mia.game.rounds import finish
from voice_mia.game.state import Illegal, Lift, Outcome, Standing, State


def is_true(standing: Standing, dice: int, rules: HouseRules) -> bool:
    if standing.lift is Lift.SHOWN or not rules.understating:
        return dice == standing.value
    return values.rank(dice, rules) >= values.rank(standing.value, rules)


def settle_by_verdict(state: State, standing: Standing, true: bool) -> Outcome:
    """A verdict is enough when all the dice that fit it would lead to the same state."""
    fitting = [dice for dice in values.VALUES if is_true(standing, dice, state.rules) == true]
    if not fitting:
        raise Illegal("cannot_be_a_lie")
    if len({(_reverses(dice, state.rules), _uncovers(standing, dice, state.rules)) for dice in fitting}) > 1:
        raise Illegal("need_dice")
    return settle(state, standing, fitting[0], read_out=len(fitting) == 1)


def settle(state: State, standing: Standing, dice: int, read_out: bool = True) -> Outcome:
    rules, claimant, receiver = state.rules, standing.claimant, state.turn
    true = is_true(standing, dice, rules)
    doubter = receiver if standing.lift is Lift.DOUBTED else None
    events: list[Event] = [Revealed(claimant, standing.value, dice if read_out else None, true, doubter)]

    price = values.price(standing.value, rules)
    bills = [bill._replace(points=price * bill.points) for bill in _bills(state, standing, true)]
    if reason := _uncovers(standing, dice, rules):
        bills.append(Bill(state.playing, 1, reason))
    state, paid = pay(state, bills)
    events += paid
    if _reverses(dice, rules) and not state.over:
        state = replace(state, direction=-state.direction)
        events.append(Happened("reversed"))

    state, started = finish(state, _starter(state, standing, receiver, true))
    events += started
    maker = doubter or claimant
    made_meier = true and standing.value == MEIER and standing.lift is not Lift.OFFERED
    if made_meier and state.rules.meier_makes_rule and not state.over and maker not in state.computers:
        state = replace(state, rule_maker=maker, table_rule=None)
        events.append(Happened("makes_rule", state.rule_maker))
    return state, events


def _reverses(dice: int, rules: HouseRules) -> bool:
    return (
        (rules.reverse_on_meier and dice == MEIER)
        or (rules.reverse_on_31 and dice == 31)
        or (rules.reverse_on_32 and dice == 32)
        or (rules.reverse_on_double and dice in values.DOUBLES)
    )


def _uncovers(standing: Standing, dice: int, rules: HouseRules) -> str | None:
    return values.costs_everyone(dice, rules) if standing.lift is Lift.DOUBTED else None


def _bills(state: State, standing: Standing, true: bool) -> list[Bill]:
    rules, value = state.rules, standing.value
    claimant, receiver = (standing.claimant,), (state.turn,)
    others = tuple(name for name in state.playing if name != standing.claimant)
    if standing.lift is Lift.OFFERED:
        return [Bill(claimant, 1, "showed_truth") if true else Bill(receiver, 1, "believed_lie")]
    if standing.lift is Lift.SHOWN:
        if not true:
            return [Bill(claimant, 1, "lied")]
        if reason := values.costs_everyone(value, rules):
            return [Bill(state.playing, 1, reason)]
        if values.is_bully(value, rules):
            return [Bill(others, 1, "bully")]
        return [Bill(others if rules.meier_pays == "all" else receiver, 1, "meier")] if value == MEIER else []
    if not values.is_covered(value, rules):
        return [
            Bill(receiver, rules.wrong_doubt, "wrong_doubt")
            if true
            else Bill(claimant, rules.caught_liar, "lied")
        ]
    if not true:
        return [Bill(claimant, 2 * standing.row if rules.counter_meier else rules.false_meier, "lied")]
    bystanders = tuple(name for name in others if name != state.turn) if rules.meier_pays == "all" else ()
    return [Bill(receiver, 2 * standing.row, "wrong_doubt"), Bill(bystanders, 1, "meier")]


def _starter(state: State, standing: Standing, receiver: str, true: bool) -> str:
    rules, claimant = state.rules, standing.claimant
    if standing.lift is Lift.OFFERED:
        return claimant
    if standing.lift is Lift.SHOWN:
        if not true:
            return state.after(claimant)
        plain_meier = standing.value == MEIER and not values.is_bully(MEIER, rules)
        return receiver if plain_meier and rules.meier_pays == "next" else claimant
    return {
        "lifter": receiver,
        "loser": receiver if true else claimant,
        "winner": claimant if true else receiver,
        "lifter-if-right": state.after(receiver) if true else receiver,
    }[rules.starter]
