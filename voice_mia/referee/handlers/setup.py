"""Spoken set-up: who is playing, by which rules, and go."""

from dataclasses import dataclass, replace

from voice_mia.game.house_rules import HouseRules
from voice_mia.game.state import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee.conversation import Setup
from voice_mia.referee.plan import Plan, handle_in_setup
from voice_mia.referee.questions import Question, Say

FAILURES_BEFORE_SPELLING = 2
REMARK_EVERY = 4  # utterances, at a table that is only chatting


def begin(plan: Plan, setup: Setup) -> Plan:
    return plan.change(mode=setup).say(
        "who_plays_or_same" if plan.conversation.remembered.last_table else "who_plays"
    )


def start(plan: Plan, setup: Setup) -> Plan:
    if setup.earlier and set(setup.earlier.state.winners) & set(setup.players):
        plan = plan.change(history=setup.earlier)
    return plan.start(setup.players, setup.rules)


def prompt(plan: Plan, setup: Setup) -> Plan:
    """Go on to this point of set-up, and put its question."""
    plan = plan.change(mode=setup)
    if setup.step is not Scope.NAMES:
        return plan.say("ask_rules" if setup.step is Scope.RULES else "ask_ready")
    if not setup.players:
        return plan.say("who_plays")
    key = "who_else" if len(setup.players) < MIN_PLAYERS else "ask_everyone"
    return plan.say(key, names=setup.players, count=len(setup.players))


@dataclass(frozen=True)
class KeepName(Intent):
    """Although it sounds like another."""


def _seat(plan: Plan, setup: Setup, players: tuple[str, ...], alike: tuple[str, str] | None = None) -> Plan:
    if len(players) > MAX_PLAYERS:
        return plan.say("table_full")
    if any(len(name) > MAX_NAME_LENGTH for name in players):
        return plan.say("name_too_long", most=MAX_NAME_LENGTH)
    unique: dict[str, str] = {}
    for name in players:
        if name.lower() in unique:
            plan = plan.say("name_taken", name=name)
        unique.setdefault(name.lower(), name)
    setup = replace(setup, players=tuple(unique.values()), mending=None, step=Scope.NAMES)
    if not alike or not set(alike) <= set(setup.players):
        return prompt(plan, setup)
    name, other = alike
    asked = Question(
        line("ask_alike", name=name, other=other), KeepName(), Say(line("ask_nickname", name=name))
    )
    return plan.change(mode=replace(setup, mending=setup.players.index(name))).ask(
        replace(asked, patience=60)
    )


@handle_in_setup.register
def _keep_name(intent: KeepName, plan: Plan, setup: Setup) -> Plan:
    return prompt(plan, replace(setup, mending=None))


def _reseat(plan: Plan, setup: Setup, seat: int, intent: intents.WithGuests) -> Plan:
    return _seat(
        plan, setup, (*setup.players[:seat], *intent.guests, *setup.players[seat + 1 :]), intent.alike
    )


@handle_in_setup.register
def _names(intent: intents.Names, plan: Plan, setup: Setup) -> Plan:
    guests, players, alike = intent.guests, setup.players, intent.alike
    if not players:  # whatever came before was no name that we got wrong
        setup = replace(setup, failures=0)
    if intent.variant != "more":
        if len(guests) > 1 and set(guests) & set(players):  # the whole list once more
            return _seat(plan, setup, guests, alike)
        if setup.mending is not None and len(guests) == 1:
            return _reseat(plan, setup, setup.mending, intent)
    if intent.variant == "spelled" and alike and alike[1] in players:
        return _reseat(plan, setup, players.index(alike[1]), intent)
    if intent.variant == "spelled" and players and setup.failures >= FAILURES_BEFORE_SPELLING:
        return _reseat(plan, replace(setup, failures=0), len(players) - 1, intent)
    return _seat(plan, setup, players + guests, alike)


@handle_in_setup.register
def _rename(intent: intents.Rename, plan: Plan, setup: Setup) -> Plan:
    if not setup.players or (intent.name is None and len(intent.guests) > 1):
        return _seat(plan, setup, intent.guests, intent.alike)
    seat = setup.players.index(intent.name) if intent.name else len(setup.players) - 1
    setup = replace(setup, failures=setup.failures + 1)
    tired = setup.failures >= FAILURES_BEFORE_SPELLING
    if not intent.guests:
        plan = plan.change(mode=replace(setup, step=Scope.NAMES, mending=seat))
        return plan.say("offer_spelling" if tired else "name_again")
    return _reseat(plan.say("may_spell") if tired and not intent.alike else plan, setup, seat, intent)


@handle_in_setup.register
def _drop(intent: intents.Drop, plan: Plan, setup: Setup) -> Plan:
    dropped = (intent.name,) if intent.name else setup.players[-1:]
    return _seat(plan, setup, tuple(name for name in setup.players if name not in dropped))


@handle_in_setup.register
def _unknown(intent: intents.Unknown, plan: Plan, setup: Setup) -> Plan:
    failures = setup.failures + 1
    plan = plan.change(mode=replace(setup, failures=failures))
    if failures > FAILURES_BEFORE_SPELLING and failures % REMARK_EVERY and intent.variant == "overheard":
        return plan
    if setup.step is not Scope.NAMES or intent.variant == "rule":
        return plan.say("rule_not_understood")
    return plan.say("offer_spelling" if failures >= FAILURES_BEFORE_SPELLING else "names_not_understood")


@handle_in_setup.register
def _go_on(intent: intents.GoOn, plan: Plan, setup: Setup) -> Plan:
    if len(setup.players) < MIN_PLAYERS:
        return prompt(plan.say("too_few"), setup)
    if setup.step is Scope.NAMES and intent.variant != "now":
        return prompt(plan, replace(setup, step=Scope.RULES, mending=None, failures=0))
    return start(plan, setup)


@handle_in_setup.register
def _yes_or_no(intent: intents.Yes | intents.No, plan: Plan, setup: Setup) -> Plan:
    if isinstance(intent, intents.Yes) != (setup.step is Scope.RULES):
        return plan.do(intents.GoOn())
    if setup.step is not Scope.NAMES:
        return plan.change(mode=replace(setup, step=Scope.RULES)).say("which_rules")
    plan = plan.change(mode=replace(setup, failures=setup.failures + 1))
    return plan.say("offer_spelling" if setup.failures + 1 >= FAILURES_BEFORE_SPELLING else "what_to_mend")


@handle_in_setup.register
def _opening_claim(intent: intents.Claim, plan: Plan, setup: Setup) -> Plan:
    """A table that just starts playing has answered "shall we start?"."""
    started = plan.do(intents.GoOn())
    return started if started.conversation.setup else replace(started, lines=plan.lines).do(intent)


@handle_in_setup.register
def _same_as_last_time(intent: intents.SameAsLastTime, plan: Plan, setup: Setup) -> Plan:
    table = plan.conversation.remembered.last_table
    if table is None:
        return prompt(plan.say("no_last_table"), setup)
    players = table.players if setup.step is Scope.NAMES else setup.players
    plan = plan.say("same_table", names=players)
    if changed := table.rules.differences():
        plan = plan.say("rules_read_back", settings=changed)
    return start(plan, replace(setup, players=players, rules=table.rules))


@handle_in_setup.register
def _step_back(intent: intents.Undo, plan: Plan, setup: Setup) -> Plan:
    if setup.step is Scope.NAMES:
        return plan.do(intents.Drop())
    if setup.step is Scope.READY:
        return prompt(plan.say("classic_rules"), replace(setup, rules=HouseRules(), step=Scope.RULES))
    return prompt(plan, replace(setup, step=Scope.NAMES))


@handle_in_setup.register
def _start_over(intent: intents.StartOver, plan: Plan, setup: Setup) -> Plan:
    return begin(plan, Setup(setup.rules, earlier=setup.earlier))
