"""Choosing house rules by voice, during set-up or in mid-game."""

from dataclasses import dataclass, replace

from voice_mia.game import moves, postponing
from voice_mia.game.house_rules import LIMITS, LONGEST, MOST, PRESETS, Conflict, HouseRules, allowed, change
from voice_mia.messages import intents
from voice_mia.messages.intents import MORE, Intent
from voice_mia.messages.lines import Line, line
from voice_mia.referee import announcing
from voice_mia.referee.handlers import setup
from voice_mia.referee.handlers.evening import OKAY, SayWhereWeAre
from voice_mia.referee.plan import Plan, handle
from voice_mia.referee.questions import InTurn, Question, ReadBack, Say, WhichRule, WhichValue

SHORT_READ_BACK = 3
MAX_RULE_SETS = 50
MAX_RULE_SET_NAME = 40


@handle.register
def _rules(intent: intents.Rules, plan: Plan) -> Plan:
    conversation, until = plan.conversation, plan.until(intent)
    if refusal := _out_of_range(
        {key: value.removeprefix(MORE * (key in LIMITS)) for key, value in intent.settings}
    ):
        return plan.tell(refusal)
    wanted = {key: _from_now(key, value, plan, until) for key, value in intent.settings}
    coming = base = postponing.coming(plan.state, until).rules if until else conversation.coming_rules
    if intent.variant:
        base = (PRESETS if intent.variant == "preset" else conversation.memory.rule_sets)[intent.topic]
    try:
        rules = change(base, wanted)
    except Conflict as conflict:
        asked = line("ask_conflict", settings=dict([conflict.wanted]), others=dict([conflict.other]))
        return plan.ask(WhichRule(asked, request=intent, new=conflict.wanted, old=conflict.other))
    if intent.variant:
        plan = plan.say(f"chose_{intent.variant}", preset=intent.topic, text=intent.topic)
        kept = {key: value for key, value in base.differences().items() if rules.has((key, value))}
        if kept := announcing.worth_telling(kept, rules):
            plan = plan.say("rules_read_back", settings=kept)
    if wanted:
        # One wording can stand for many rules, and then only those that change are read back.
        news = {key: value for key, value in wanted.items() if not base.has((key, value))}
        told = news if news and len(wanted) > SHORT_READ_BACK else wanted
        plan = plan.say("rules_read_back", settings=told | _as_asked(intent, wanted))
    if implied := {key: value for key, value in rules.differences(base).items() if key not in wanted}:
        plan = plan.say("rules_implied", settings=implied)
    if "meier-costs" in wanted and rules.meier_costs > 1:
        plan = plan.tell(_price_of_a_meier(rules))
    if unfinished := conversation.setup:
        return setup.go_on(plan, replace(unfinished, rules=rules))
    if rules == coming and not (plan.state.last_round and LIMITS & wanted.keys()):
        return plan if plan.lines else plan.say("okay")
    return _adopt(plan, moves.ChangeRules(rules, tuple(rules.differences(coming))), until, wanted)


def _out_of_range(settings: dict[str, str]) -> Line | None:
    for key in (setting[0] for setting in settings.items() if not allowed(setting)):
        if key in LONGEST:
            return line("words_too_long", most=LONGEST[key])
        return line(f"range_{key.replace('-', '_')}", most=MOST[key]) if key in MOST else line("range_prices")
    return None


def _from_now(key: str, value: str, plan: Plan, until: str) -> str:
    """A limit counts from the game's start. But "twenty minutes" in mid-game are twenty more."""
    conversation, state = plan.conversation, plan.state
    if key not in LIMITS or value == "off" or conversation.setup or state.over or until == postponing.GAME:
        return value.removeprefix(MORE) if key in LIMITS else value
    if key == "time-limit":
        gone = round(conversation.seconds_played / 60)
    else:
        gone = state.played + bool(state.standing) if value.startswith(MORE) else 0
    return str(min(MOST[key], gone + int(value)))


def _as_asked(intent: intents.Rules, wanted: dict[str, str]) -> dict[str, str]:
    """The table hears its own number."""
    asked = {key: value.removeprefix(MORE) for key, value in intent.settings if key in LIMITS}
    return {key: MORE + value for key, value in asked.items() if wanted[key] != value}


def _price_of_a_meier(rules: HouseRules) -> Line:
    points = rules.meier_costs
    if rules.meier == "shown":
        return line("meier_price_shown", points=points)
    lie = 2 if rules.counter_meier else rules.false_meier
    return line("meier_price_covered", points=points, doubt=2 * points, lie=lie * points)


def _adopt(plan: Plan, move: moves.ChangeRules, until: str, wanted: dict[str, str]) -> Plan:
    before = plan.state
    if until or before.over or not LIMITS & wanted.keys():
        return plan.play_when(until, move)
    # A new limit replaces the last round that was called.
    made = [*([move] if move.keys else ()), *([moves.LastRound(called=False)] if before.last_round else ())]
    after = plan.play(*made)
    if not after.state.ends_with_this_round:
        return after
    return replace(after, lines=tuple(said for said in after.lines if said.key != "last_round_off")).say(
        "last_round"
    )


@handle.register
def _own_rule(intent: intents.OwnRule, plan: Plan) -> Plan:
    key = "stakes" if isinstance(intent, intents.OwnStakes) else "forfeit"
    if refusal := _out_of_range({key: intent.text}):
        return plan.tell(refusal)
    kept = intents.Rules(((key, intent.text),), until=intent.until)
    again = InTurn((Say(line("not_kept")), *([SayWhereWeAre()] if plan.conversation.setup else ())))
    return plan.ask(ReadBack(line(f"ask_{key}", text=intent.text), kept, again, patience=60))


@handle.register
def _rule_sets(intent: intents.RuleSets, plan: Plan) -> Plan:
    names = list(plan.conversation.memory.rule_sets)
    return plan.say("rule_sets" if names else "no_rule_sets", names=names)


@handle.register
def _unclear_rule(intent: intents.UnclearRule, plan: Plan) -> Plan:
    as_it_is = InTurn((OKAY, SayWhereWeAre()))
    return plan.ask(WhichValue(line("unclear_rule", key=intent.topic), no=as_it_is, rules=(intent.topic,)))


@dataclass(frozen=True)
class KeepRules(Intent):
    """Under this name, whatever had it before."""

    name: str


@handle.register
def _save_rules(intent: intents.SaveRules, plan: Plan) -> Plan:
    name, saved = intent.text, plan.conversation.memory.rule_sets
    namesakes = [rules for key, rules in saved.items() if key.lower() == name.lower()]
    if len(name) > MAX_RULE_SET_NAME:
        return plan.say("name_too_long", most=MAX_RULE_SET_NAME)
    if len(saved) - len(namesakes) >= MAX_RULE_SETS:
        return plan.say("too_many_rule_sets", most=MAX_RULE_SETS)
    if any(rules != plan.conversation.coming_rules for rules in namesakes):
        return plan.ask(Question(line("ask_replace_rules", text=name), KeepRules(name), Say(line("okay"))))
    return plan.do(KeepRules(name))


@handle.register
def _keep_rules(intent: KeepRules, plan: Plan) -> Plan:
    memory = plan.conversation.memory
    others = {key: rules for key, rules in memory.rule_sets.items() if key.lower() != intent.name.lower()}
    memory = replace(memory, rule_sets=others | {intent.name: plan.conversation.coming_rules})
    return plan.change(memory=memory).say("rules_saved", text=intent.name)
