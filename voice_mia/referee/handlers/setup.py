"""Spoken set-up: who is playing, by which rules, and go."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from voice_mia.game import moves, postponing, seating
from voice_mia.game.house_rules import Conflict, HouseRules, change
from voice_mia.game.state import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS, State
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee import announcing, recap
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
    if setup.earlier and _goes_on(setup.earlier.state, setup.players):
        before = setup.earlier.state
        coming = postponing.coming(before, postponing.GAME)
        put_off = coming.rules.differences(before.rules)
        with suppress(Conflict):  # with the rules that the new command gives
            setup = replace(setup, rules=change(setup.rules, put_off))
            plan = plan.say("rules_read_back", settings=put_off) if put_off else plan
        setup = replace(setup, terms=reduce(seating.with_terms, setup.terms, coming.terms))
        plan = plan.change(history=setup.earlier)
    elif not plan.conversation.history.length:
        plan = plan.tell(*recap.greeting(plan.conversation.league, setup.players))
    series = [moves.BestOf(setup.best_of)] if setup.best_of else []
    return plan.start(setup.start, *series)


def _goes_on(earlier: State, players: tuple[str, ...]) -> bool:
    """Whether the games before a restart have left anything for these players."""
    concerned = {
        *earlier.winners,
        *(each.name for each in earlier.terms),
        *(earlier.names if earlier.put_off else ()),
    }
    return not concerned.isdisjoint(players)


def go_on(plan: Plan, setup: Setup) -> Plan:
    """After a wish for the game, which shows that the names are complete."""
    ready = setup.step is not Scope.NAMES or len(setup.players) > 1
    setup = replace(setup, failures=0, step=Scope.READY if ready else Scope.NAMES)
    return plan.change(mode=setup).say("ask_ready" if ready else "who_plays")


def prompt(plan: Plan, setup: Setup) -> Plan:
    """Go on to this point of set-up, and put its question."""
    plan = plan.change(mode=setup)
    if setup.step is not Scope.NAMES:
        return plan.say("ask_rules" if setup.step is Scope.RULES else "ask_ready")
    if not setup.people:
        return plan.say("your_name" if setup.computers or setup.practice else "who_plays")
    if setup.practice:
        return plan.do(intents.Teach())
    key = "who_else" if len(setup.players) < MIN_PLAYERS else "ask_everyone"
    return plan.say(key, names=setup.players, count=len(setup.players))


@dataclass(frozen=True)
class KeepName(Intent):
    """Although it sounds like another."""


def seat(plan: Plan, setup: Setup, players: tuple[str, ...], alike: tuple[str, str] | None = None) -> Plan:
    if len(players) > MAX_PLAYERS:
        return plan.say("table_full")
    if any(len(name) > MAX_NAME_LENGTH for name in players):
        return plan.say("name_too_long", most=MAX_NAME_LENGTH)
    unique: dict[str, str] = {}
    for name in sorted(players, key=lambda name: name in setup.computers):
        if name.lower() in unique:
            plan = plan.say("name_taken", name=name)
        unique.setdefault(name.lower(), name)
    players = tuple(unique.values())
    computers = tuple(name for name in setup.computers if name in players)
    setup = replace(setup, players=players, computers=computers, mending=None, step=Scope.NAMES)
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


def _reseat(plan: Plan, setup: Setup, place: int, intent: intents.WithGuests) -> Plan:
    old, new = setup.players[place], intent.guests[0]
    terms = tuple(replace(each, name=new) if each.name == old else each for each in setup.terms)
    setup = replace(setup, terms=terms, opener=new if setup.opener == old else setup.opener)
    if old in setup.computers:
        setup = replace(setup, computers=setup.computers + intent.guests)
    return seat(
        plan, setup, (*setup.players[:place], *intent.guests, *setup.players[place + 1 :]), intent.alike
    )


@handle_in_setup.register
def _names(intent: intents.Names, plan: Plan, setup: Setup) -> Plan:
    guests, players, alike = intent.guests, setup.players, intent.alike
    if not players:  # whatever came before was no name that we got wrong
        setup = replace(setup, failures=0)
    if intent.variant != "more":
        if len(guests) > 1 and set(guests) & set(players):  # the whole list once more
            return seat(plan, setup, tuple(dict.fromkeys(guests + setup.computers)), alike)
        if setup.mending is not None and len(guests) == 1:
            return _reseat(plan, setup, setup.mending, intent)
    if intent.variant == "spelled" and alike and alike[1] in players:
        return _reseat(plan, setup, players.index(alike[1]), intent)
    if intent.variant == "spelled" and setup.people and setup.failures >= FAILURES_BEFORE_SPELLING:
        return _reseat(plan, replace(setup, failures=0), len(setup.people) - 1, intent)
    return seat(plan, setup, players + guests, alike)


@handle_in_setup.register
def _rename(intent: intents.Rename, plan: Plan, setup: Setup) -> Plan:
    if not (setup.people or intent.name) or (intent.name is None and len(intent.guests) > 1):
        return seat(plan, setup, intent.guests, intent.alike)
    if intent.name and intent.name not in setup.players:
        return plan.say("no_such_player", name=intent.name)
    place = setup.players.index(intent.name) if intent.name else len(setup.people) - 1
    setup = replace(setup, failures=setup.failures + 1)
    tired = setup.failures >= FAILURES_BEFORE_SPELLING
    if not intent.guests:
        plan = plan.change(mode=replace(setup, step=Scope.NAMES, mending=place))
        return plan.say("offer_spelling" if tired else "name_again")
    return _reseat(plan.say("may_spell") if tired and not intent.alike else plan, setup, place, intent)


@handle_in_setup.register
def _drop(intent: intents.Drop, plan: Plan, setup: Setup) -> Plan:
    dropped = (intent.name,) if intent.name else setup.players[-1:]
    return seat(plan, setup, tuple(name for name in setup.players if name not in dropped))


@handle_in_setup.register
def _unknown(intent: intents.Unknown, plan: Plan, setup: Setup) -> Plan:
    if intent.variant in ("later", "half", "question"):
        return plan.say(f"cannot_{intent.variant}")
    failures = setup.failures + 1
    plan = plan.change(mode=replace(setup, failures=failures))
    if failures > FAILURES_BEFORE_SPELLING and failures % REMARK_EVERY and intent.variant == "overheard":
        return plan
    if setup.step is not Scope.NAMES or intent.variant == "rule":
        return plan.say("rule_not_understood")
    return plan.say("offer_spelling" if failures >= FAILURES_BEFORE_SPELLING else "names_not_understood")


@handle_in_setup.register
def _go_on(intent: intents.GoOn, plan: Plan, setup: Setup) -> Plan:
    if len(setup.players) < MIN_PLAYERS or not setup.people:
        return prompt(
            plan.say("too_few").say("offer_computer") if setup.people else plan.say("too_few"), setup
        )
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
    if setup.step is Scope.NAMES:
        setup = replace(setup, players=table.players, computers=table.computers, strength=table.strength)
    known, absent = {name.casefold() for name in setup.players}, {name.casefold() for name in intent.absent}
    if strangers := [name for name in intent.absent if name.casefold() not in known]:
        return prompt(plan.say("not_last_time", name=strangers[0]), replace(setup, rules=table.rules))
    players = [name for name in setup.players if name.casefold() not in absent]
    players += [name for name in intent.guests if name.casefold() not in known]
    seated = seat(plan, replace(setup, rules=table.rules), tuple(players))
    ready = seated.conversation.setup
    if not ready or len(ready.players) != len(players) or len(players) < MIN_PLAYERS or not ready.people:
        return seated
    changed = announcing.worth_telling(table.rules.differences(), table.rules)
    plan = plan.say("same_table", names=ready.players)
    return start(plan.say("rules_read_back" if changed else "classic_rules", settings=changed), ready)


@handle_in_setup.register
def _step_back(intent: intents.Undo, plan: Plan, setup: Setup) -> Plan:
    if setup.step is Scope.NAMES:
        return plan.do(intents.Drop())
    if setup.step is Scope.READY:
        return prompt(
            plan.say("classic_rules"), replace(setup, rules=HouseRules(), terms=(), step=Scope.RULES)
        )
    return prompt(plan, replace(setup, step=Scope.NAMES))


@handle_in_setup.register
def _start_over(intent: intents.StartOver, plan: Plan, setup: Setup) -> Plan:
    return begin(plan, Setup(setup.rules, earlier=setup.earlier))
