"""Questions about tonight's games and all earlier ones, and what outlasts a game."""

from collections import Counter
from dataclasses import replace

from voice_mia.game import moves
from voice_mia.game.tally import Stat, Tally
from voice_mia.messages import intents
from voice_mia.messages.lines import line
from voice_mia.referee import recap
from voice_mia.referee.conversation import Offer, Setup
from voice_mia.referee.handlers import setup
from voice_mia.referee.handlers.evening import OKAY, BeginAgain
from voice_mia.referee.plan import Plan, handle, handle_in_offer, handle_in_setup
from voice_mia.referee.questions import Who
from voice_mia.spelling import identity

_STATS = {"champion": Stat.WINS, "liar": Stat.LIED, "drinker": Stat.SIPS}


def _tally(plan: Plan, span: str) -> Tally:
    return plan.conversation.history.tally if span == "tonight" else plan.conversation.league


def _leaders(counts: Counter[str]) -> tuple[list[str], int]:
    most = max(counts.values(), default=0)
    return [name for name in counts if counts[name] == most], most


@handle.register
def _league(intent: intents.League, plan: Plan) -> Plan:
    tally, span = _tally(plan, intent.span), line(f"span_{intent.span}")
    if intent.variant == "last":
        return _last_time(intent, plan)
    if intent.variant == "table":
        counts = recap.win_counts(tally.of(Stat.WINS))
        return plan.say("league_table" if counts else "league_empty", counts=counts, span=span)
    # A table that plays for lives may drink for them all the same.
    by_penalties = intent.variant == "drinker" and not tally.of(Stat.SIPS)
    names, count = _leaders(tally.of(Stat.PAID if by_penalties else _STATS[intent.variant]))
    key = "league_payer" if by_penalties else f"league_{intent.variant}"
    return plan.say(key if names else "league_empty", names=names, count=count, span=span)


def _last_time(intent: intents.League, plan: Plan) -> Plan:
    conversation = plan.conversation
    tonight = conversation.history.tally
    before = conversation.saved_league.earlier.winners
    if tonight.winners:
        plan = plan.say("won_last_game", name=tonight.winners[-1])
    if before and intent.span != "tonight":
        counts = recap.win_counts(Counter(before))
        plan = plan.say("won_last_time" if counts else "won_last_game", name=before[-1], counts=counts)
    return plan if plan.lines else plan.say("league_empty", span=line(f"span_{intent.span}"))


@handle.register
def _wins(intent: intents.Wins, plan: Plan) -> Plan:
    state = plan.conversation.shown_state
    people = [name for name in state.names if name not in state.computers]
    if not (name := intent.name or (people[0] if len(people) == 1 else None)):
        return plan.ask(Who(line("ask_who_asks"), no=OKAY, request=intent))
    wins = _tally(plan, intent.span).of(Stat.WINS)
    count = sum(count for other, count in wins.items() if identity(other) == identity(name))
    return plan.say("has_won", name=name, count=count, span=line(f"span_{intent.span}"))


@handle.register
def _against(intent: intents.Against, plan: Plan) -> Plan:
    state, tally = plan.conversation.shown_state, _tally(plan, intent.span)
    other = intent.other or intent.guests[0]
    askers = [name for name in state.names if name != other and name not in state.computers]
    name = intent.name or (askers[0] if len(askers) == 1 else None)
    if name is None:
        return plan.ask(Who(line("ask_who_asks"), no=OKAY, request=intent))
    won, lost, caught, found_out = (
        tally.between(stat, *pair)
        for stat in (Stat.BEAT, Stat.CAUGHT)
        for pair in ((name, other), (other, name))
    )
    blanks = {"won": won, "lost": lost, "caught": caught, "found_out": found_out}
    return plan.say("against", name=name, other=other, span=line(f"span_{intent.span}"), **blanks)


@handle.register
def _best_of(intent: intents.BestOf, plan: Plan) -> Plan:
    if refusal := _no_series(intent, plan):
        return refusal
    # Whoever says it just after losing means that game to count.
    plan = plan.play(moves.BestOf(intent.number))
    return plan.do(BeginAgain()) if plan.state.over else plan


@handle_in_setup.register
def _best_of_in_setup(intent: intents.BestOf, plan: Plan, unfinished: Setup) -> Plan:
    agreed = plan.say("best_of", count=intent.number)
    return _no_series(intent, plan) or setup.prompt(agreed, replace(unfinished, best_of=intent.number))


def _no_series(intent: intents.BestOf, plan: Plan) -> Plan | None:
    if plan.state.practice and not plan.state.over:
        return plan.say("best_of_in_practice")
    if intent.number < 3 or intent.number % 2 == 0:
        return plan.say("best_of_odd")
    return (
        plan.say("best_of_needs_winners")
        if plan.conversation.coming_rules.ending != "last-standing"
        else None
    )


@handle.register
def _take_turns(intent: intents.TakeTurns, plan: Plan) -> Plan:
    taking = intent.variant != "not"
    plan = plan.change(memory=replace(plan.conversation.memory, take_turns=taking))
    plan = plan.say("taking_turns" if taking else "not_taking_turns")
    return setup.prompt(plan, unfinished) if (unfinished := plan.conversation.setup) else plan


@handle_in_offer.register
def _before_resuming(intent: intents.League, plan: Plan, offer: Offer) -> Plan:
    return handle(intent, plan).say("ask_resume", names=offer.names)
