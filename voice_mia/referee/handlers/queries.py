"""Questions from the table. None of them changes the game."""

from itertools import takewhile

from voice_mia.game import dice, postponing
from voice_mia.game.events import Claimed, Happened, Lifted, Paid, Revealed
from voice_mia.game.house_rules import VALUES
from voice_mia.game.state import Phase, State
from voice_mia.messages import intents
from voice_mia.messages.lines import Line, line
from voice_mia.messages.listening import Scope
from voice_mia.referee import announcing, recap
from voice_mia.referee.handlers import teaching
from voice_mia.referee.handlers.evening import OKAY
from voice_mia.referee.plan import Plan, handle
from voice_mia.referee.questions import Question, Say, Who

RULES_IN_A_BREATH = 5


@handle.register
def _whose_turn(intent: intents.WhoseTurn, plan: Plan) -> Plan:
    return plan.say_standing()


@handle.register
def _to_beat(intent: intents.ToBeat, plan: Plan) -> Plan:
    return plan.tell(announcing.to_beat(plan.state))


@handle.register
def _score(intent: intents.Score, plan: Plan) -> Plan:
    state = plan.state
    if intent.name in state.names:
        return plan.say("score", scores=[announcing.score_of(intent.name, state)])
    wins = recap.wins(state) if len(state.seats) <= announcing.SMALL_TABLE else []
    plan = plan.tell(*announcing.scores(state), *wins)
    return (
        plan.do(intents.WhoPlays("away")) if any(seat.away and not seat.out for seat in state.seats) else plan
    )


@handle.register
def _who_plays(intent: intents.WhoPlays, plan: Plan) -> Plan:
    state = plan.conversation.shown_state
    groups = {
        "": list(state.playing),
        "away": [seat.name for seat in state.seats if seat.away and not seat.out],
        "out": [seat.name for seat in state.seats if seat.out],
    }
    for variant, names in groups.items():
        if variant == intent.variant or (names and not intent.variant):
            key = f"who_is_{variant or 'playing'}"
            plan = plan.say(key if names else f"{key}_nobody", names=names)
    return plan


@handle.register
def _neighbour(intent: intents.Neighbour, plan: Plan) -> Plan:
    if intent.mine and not intent.name:
        return plan.ask(Who(line("ask_who_asks"), no=OKAY, request=intent))
    state, name = plan.state, intent.name or plan.state.turn
    if name not in state.names:
        return plan.refuse("not_seated", name)
    other = state.after(name, 1 if intent.variant == "after" else -1)
    return plan.say(f"comes_{intent.variant}", name=name, other=other)


@handle.register
def _seats(intent: intents.Seats, plan: Plan) -> Plan:
    state = plan.conversation.shown_state
    return (
        plan.say("seats", names=state.playing[:: state.direction]) if state.seats else plan.say("who_plays")
    )


@handle.register
def _claims_so_far(intent: intents.ClaimsSoFar, plan: Plan) -> Plan:
    if plan.state.standing is None or plan.state.rules.say_once:
        return plan.do(intents.ToBeat())
    events = (event for _, events in plan.conversation.history.told() for event in reversed(events))
    this_round = takewhile(lambda event: not (isinstance(event, Happened) and event.kind == "starts"), events)
    claims = [
        line("claim_by", name=each.name, value=each.value) for each in this_round if isinstance(each, Claimed)
    ]
    return plan.say("claims_so_far", claims=claims[::-1])


@handle.register
def _repeat(intent: intents.Repeat, plan: Plan) -> Plan:
    return plan.tell(*plan.conversation.last_said)


@handle.register
def _what_happened(intent: intents.WhatHappened, plan: Plan) -> Plan:
    history = plan.conversation.history
    # A computer player opens the next round at once, and the question is about the last one.
    since = [*takewhile(lambda each: each is not history.by_people, history.steps()), history.by_people]
    step = next((each for each in since if any(isinstance(event, Paid) for event in each.events)), history)
    plan = plan.tell(*(_reveal(event) for event in step.events if isinstance(event, Revealed)))
    settled = (Revealed, Lifted) if any(isinstance(event, Revealed) for event in step.events) else ()
    told = announcing.announce((event for event in step.events if not isinstance(event, settled)), step.state)
    # Where play stands tells a claim better, as it names the claimant.
    only_claims = step.state.standing and all(each.key.startswith("claimed") for each in told)
    return plan.tell(*told) if told and not only_claims else plan.say_standing()


@handle.register
def _why(intent: intents.Why, plan: Plan) -> Plan:
    for step, events in plan.conversation.history.told():
        if paid := [e for e in events if isinstance(e, Paid) and intent.name in (None, *e.names)]:
            shown = [event for event in events if isinstance(event, Revealed)]
            rules = (_rule_behind(each, shown, step.earlier.state) for each in paid)
            return plan.tell(*map(_reveal, shown), *rules, *announcing.announce(paid, step.state))
    return plan.say("nothing_lost")


def _rule_behind(paid: Paid, shown: list[Revealed], before: State) -> Line:
    rules, reason = before.rules, paid.reason
    claim = shown[0].claim if shown else None
    if claim and reason in ("lied", "wrong_doubt"):
        if dice.is_shown(claim, rules) or dice.is_covered(claim, rules):
            reason = "false_shown" if dice.is_shown(claim, rules) else "covered"
        elif not rules.understating and reason == "lied":
            reason = "inexact"
    elif reason == "meier" and rules.meier_pays == "all":
        reason = "meier_all"
    # The other penalties say their own reason.
    return Line(f"because_{reason}", {"points": paid.points}, otherwise=line("because_agreed"))


def _reveal(event: Revealed) -> Line:
    key = "was_revealed" if event.dice else "was_true" if event.true else "was_lie"
    return line(key, name=event.claimant, value=event.claim, dice=event.dice)


@handle.register
def _what_beats(intent: intents.WhatBeats, plan: Plan) -> Plan:
    rules, value = plan.conversation.shown_state.rules, intent.value
    if value is None:
        order = dice.ranking(rules)
        return plan.say("how_values", lowest=order[0], highest=order[-1])
    higher = dice.above(value, rules)
    if intent.rival:
        winner, loser = (intent.rival, value) if intent.rival in higher else (value, intent.rival)
        return plan.say("higher_than", value=winner, other=loser)
    if not higher:
        return plan.say("nothing_beats", value=value)
    if len(higher) <= 3:
        return plan.say("beaten_by", value=value, values=higher)
    return plan.say("beaten_from", value=value, lowest=higher[0], highest=higher[-1])


@handle.register
def _rules_in_force(intent: intents.RulesInForce, plan: Plan) -> Plan:
    now, coming = plan.conversation.shown_state.rules, plan.conversation.coming_rules
    asked = [key for key, _ in intent.settings] or [key for key in VALUES if key == intent.topic]
    if asked:
        answer = (
            "rules_read_back"
            if not intent.settings
            else "rule_holds"
            if all(map(now.has, intent.settings))
            else "rule_differs"
        )
        plan = plan.say(answer, settings={key: now.value(key) for key in asked})
    elif changed := now.differences():
        plan = plan.say(
            "rules_in_force", settings=announcing.worth_telling({"lives": now.value("lives")} | changed, now)
        )
    else:
        plan = plan.say("classic_rules")
    if changes := {key: value for key, value in coming.differences(now).items() if key in (asked or VALUES)}:
        plan = plan.say("rules_coming", settings=changes)
    if plan.conversation.in_play and plan.state.put_off:
        later = postponing.coming(plan.state, postponing.GAME).rules.differences(coming)
        later = {key: value for key, value in later.items() if key in (asked or VALUES)}
        plan = plan.say("rules_put_off", settings=later) if later else plan
    if asked:
        return plan
    plan = plan.tell(*announcing.terms(plan.conversation.shown_state))
    return plan.tell(announcing.table_rule(plan.state)) if plan.state.table_rule else plan


@handle.register
def _list_rules(intent: intents.ListRules, plan: Plan) -> Plan:
    keys, end = list(VALUES), intent.start + RULES_IN_A_BREATH
    plan = plan.say("rule_group", keys=keys[intent.start : end])
    if end >= len(keys):
        return plan.say("presets")
    return plan.ask(Question(line("more"), intents.ListRules(end), Say(line("okay")), Scope.MORE))


@handle.register
def _explain(intent: intents.Explain, plan: Plan) -> Plan:
    if (key := intent.topic) in VALUES:
        return plan.say("explained", key=key, settings={key: plan.conversation.coming_rules.value(key)})
    return plan.say("explained_preset", preset=intent.topic)


@handle.register
def _how_to_play(intent: intents.HowToPlay, plan: Plan) -> Plan:
    rules = plan.conversation.shown_state.rules
    if plan.conversation.shown_state.practice:  # a little at a time
        values = Question(line("more"), intents.WhatBeats(), OKAY, Scope.MORE)
        return plan.say("how_claims").say("how_doubts").ask(values)
    plan = plan.say("how_claims").do(intents.WhatBeats()).say("how_doubts").say(f"how_meier_{rules.meier}")
    plan = plan.say(f"how_{rules.ending.replace('-', '_')}", left=rules.lives)
    told = ("lives", "stakes", "ending", "meier")
    others = {key: value for key, value in rules.differences().items() if key not in told}
    others = announcing.worth_telling(others, rules)
    if len(others) > 3:  # a newcomer gets half a minute, not a lecture
        return plan.say("how_many_rules", count=len(others))
    return plan.say("how_house_rules", settings=others) if others else plan


@handle.register
def _which_table_rule(intent: intents.WhichTableRule, plan: Plan) -> Plan:
    return plan.tell(announcing.table_rule(plan.state))


@handle.register
def _help(intent: intents.Help, plan: Plan) -> Plan:
    if setup := plan.conversation.setup:
        return plan.say("help_names" if setup.step is Scope.NAMES else "help_rules")
    if plan.state.practice and plan.state.phase is Phase.CLAIM:
        return teaching.advise(plan)
    return (plan.say("no_advice") if intent.variant else plan).say(f"help_{plan.state.phase}")
