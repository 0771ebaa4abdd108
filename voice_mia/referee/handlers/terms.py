"""Players who take part on terms of their own: with a handicap, paying double, or as the driver."""

from dataclasses import replace

from voice_mia.game import moves, postponing, seating
from voice_mia.game.house_rules import MAX_LIVES
from voice_mia.game.state import State
from voice_mia.messages import intents
from voice_mia.messages.lines import Line, line
from voice_mia.referee import announcing
from voice_mia.referee.conversation import Setup
from voice_mia.referee.handlers import setup
from voice_mia.referee.plan import Plan, handle, handle_in_setup
from voice_mia.referee.questions import Say, Who

_TIMES = {"single": 1, "double": 2, "triple": 3}


def _changed(terms: moves.Terms, intent: intents.OnTerms) -> moves.Terms:
    match intent:
        case intents.Handicap(variant=variant, number=number):
            return replace(terms, lives=None if variant else number)
        case intents.PaysMore(variant=variant):
            return replace(terms, times=_TIMES[variant])
    assert isinstance(intent, intents.Driver)
    return replace(terms, driver=not intent.variant)


def _read_back(intent: intents.OnTerms, state: State) -> Line:
    assert isinstance(intent, intents.Handicap | intents.PaysMore | intents.Driver)
    key = f"{intent.kind()}_{intent.variant or 'on'}"
    return announcing.term(key, intent.names, state, getattr(intent, "number", None))


def _otherwise(intent: intents.OnTerms, plan: Plan, state: State) -> Plan | None:
    if strangers := [name for name in intent.names if name not in state.names]:
        return plan.refuse("not_seated", strangers[0])
    if not isinstance(intent, intents.Handicap) or intent.variant:
        return None
    if len(intent.names) > 1 and set(intent.names) >= set(state.playing):
        return plan.do(intents.Rules((("lives", str(intent.number)),), until=intent.until))
    if not 1 <= intent.number <= MAX_LIVES:
        return plan.say("range_lives", most=MAX_LIVES)
    return plan.say("handicap_needs_lives") if state.rules.ending == "never" else None


@handle.register
def _on_terms(intent: intents.OnTerms, plan: Plan) -> Plan:
    until = plan.until(intent)
    coming = postponing.coming(plan.state, until) if until else seating.next_round(plan.state)
    if otherwise := _otherwise(intent, plan, coming):
        return otherwise
    made = [_changed(coming.terms_of(name), intent) for name in intent.names]
    agreed = plan.tell(_read_back(intent, coming)).play_when(until, *made)
    if agreed.refused or not any(seat.paid for seat in plan.state.seats):
        return replace(agreed, lines=(*plan.lines, agreed.lines[-1])) if agreed.refused else agreed
    shifted = [seat.name for seat in agreed.state.seats if seat not in plan.state.seats]
    return agreed.tell(*announcing.mended_scores(shifted, plan.state, agreed.state))


@handle_in_setup.register
def _on_terms_in_setup(intent: intents.OnTerms, plan: Plan, unfinished: Setup) -> Plan:
    state = plan.conversation.shown_state
    if not state.seats:
        return setup.prompt(plan.say("names_first"), unfinished)
    if not intent.names:
        return plan.ask(Who(line("ask_who"), no=Say(line("okay")), request=intent))
    if otherwise := _otherwise(intent, plan, state):
        return otherwise
    terms = unfinished.terms
    for name in intent.names:
        terms = seating.with_terms(terms, _changed(state.terms_of(name), intent))
    return setup.go_on(plan.tell(_read_back(intent, state)), replace(unfinished, terms=terms))
