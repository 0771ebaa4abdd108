"""Choosing house rules by voice, during set-up or in mid-game."""

from dataclasses import dataclass, replace

from voice_mia.game import moves
from voice_mia.game.house_rules import MAX_LIVES, PRESETS, VALUES, Conflict, HouseRules, change
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee.handlers.evening import OKAY, SayWhereWeAre
from voice_mia.referee.plan import Plan, handle
from voice_mia.referee.questions import InTurn, Question, Say, WhichRule, WhichValue

SHORT_READ_BACK = 3
MAX_RULE_SETS = 50
MAX_RULE_SET_NAME = 40


@handle.register
def _rules(intent: intents.Rules, plan: Plan) -> Plan:
    conversation, wanted = plan.conversation, dict(intent.settings)
    if any(value not in VALUES[key] for key, value in wanted.items()):
        return plan.say("lives_range", most=MAX_LIVES)
    base = conversation.coming_rules
    if intent.variant:
        base = (PRESETS if intent.variant == "preset" else conversation.memory.rule_sets)[intent.topic]
    try:
        rules = change(base, wanted)
    except Conflict as conflict:
        asked = line("ask_conflict", settings=dict([conflict.wanted]), others=dict([conflict.other]))
        return plan.ask(WhichRule(asked, request=intent, new=conflict.wanted, old=conflict.other))
    if intent.variant:
        plan = plan.say(f"chose_{intent.variant}", preset=intent.topic, text=intent.topic)
        if kept := {key: value for key, value in base.differences().items() if rules.has((key, value))}:
            plan = plan.say("rules_read_back", settings=kept)
    if wanted:
        # One wording can stand for many rules, and then only those that change are read back.
        news = {key: value for key, value in wanted.items() if not base.has((key, value))}
        plan = plan.say(
            "rules_read_back", settings=news if news and len(wanted) > SHORT_READ_BACK else wanted
        )
    if implied := {key: value for key, value in rules.differences(base).items() if key not in wanted}:
        plan = plan.say("rules_implied", settings=implied)
    return _adopt(plan, rules)


def _adopt(plan: Plan, rules: HouseRules) -> Plan:
    if setup := plan.conversation.setup:
        ready = setup.step is not Scope.NAMES or len(setup.players) > 1
        setup = replace(setup, rules=rules, failures=0, step=Scope.READY if ready else Scope.NAMES)
        return plan.change(mode=setup).say("ask_ready" if ready else "who_plays")
    if rules != plan.conversation.coming_rules:
        return plan.play(moves.ChangeRules(rules))
    return plan if plan.lines else plan.say("okay")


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
