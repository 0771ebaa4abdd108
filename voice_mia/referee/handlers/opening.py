"""The first words of the night, and taking up a night that a restart broke off."""

from dataclasses import dataclass, replace

from voice_mia.game.erasing import without_the_erased
from voice_mia.game.house_rules import HouseRules
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.referee import announcing
from voice_mia.referee.conversation import Clock, Offer, Paused, Playing, SavedNight, Setup, Taken
from voice_mia.referee.handlers import setup
from voice_mia.referee.handlers.evening import SayWhereWeAre, switch_language
from voice_mia.referee.plan import Plan, handle, handle_in_offer


@dataclass(frozen=True)
class Open(Intent):
    wanted: Setup
    saved: SavedNight | None = None


@handle.register
def _open(intent: Open, plan: Plan) -> Plan:
    saved = intent.saved
    if saved is None:
        return _afresh(plan, intent.wanted)
    language = plan.conversation.manner.language
    # A language that the table asked for holds, unless the command has been given another since.
    if saved.bookmark.languages and saved.bookmark.languages[0] == language:
        plan = switch_language(plan, saved.bookmark.languages[1])
    if saved.history.state.over and not saved.history.state.tied:
        return _afresh(_in_its_manner(plan, saved), replace(intent.wanted, earlier=saved.history))
    return plan.change(mode=Offer(saved, intent.wanted, language)).do(SayWhereWeAre())


def _in_its_manner(plan: Plan, saved: SavedNight) -> Plan:
    style, meier = saved.bookmark.style, saved.bookmark.meier
    return plan.change(manner=replace(plan.conversation.manner, style=style, meier=meier))


def _afresh(plan: Plan, unfinished: Setup) -> Plan:
    return setup.start(plan, unfinished) if unfinished.players else setup.begin(plan, unfinished)


@handle_in_offer.register
def _answer(intent: intents.Answer, plan: Plan, offer: Offer) -> Plan:
    if intent in (intents.Yes(), intents.Resume()):
        return _resume(plan, offer)
    if intent in (intents.No(), intents.Resume("not"), intents.Hush("never_mind")):
        return _afresh(switch_language(plan, offer.language), offer.afresh)
    return plan.do(SayWhereWeAre())


def _resume(plan: Plan, offer: Offer) -> Plan:
    history = without_the_erased(offer.saved.history)
    assert history  # or it wouldn't have been offered
    state, clock = history.state, Clock(played={history.state.game: offer.saved.played})
    clock = replace(clock, read_at=plan.conversation.clock.read_at)
    plan = _in_its_manner(plan, offer.saved).change(
        history=history, mode=Playing(), last_call=Taken(), clock=clock
    )
    if (secret := offer.saved.bookmark.secret) is not None:
        plan = plan.change(secret=secret)
    if offer.afresh.rules not in (HouseRules(), history.state.rules, history.start and history.start.rules):
        plan = plan.say("old_rules_go_on")
    plan = plan if announcing.drinking(state) else plan.do(intents.Score())
    if not state.over and (state.last_round or state.rules.time_limit or state.rules.rounds):
        plan = plan.do(intents.TimeLeft())
    plan = plan.say_standing()
    if state.tied:
        return plan.wind_up()
    plan = plan.do(intents.RollForMe()) if state.rolled and state.referee_rolls else plan
    return plan.change(mode=Paused(Playing())).say("paused") if offer.saved.bookmark.paused else plan


@handle_in_offer.register
def _same_as_last_time(intent: intents.SameAsLastTime, plan: Plan, offer: Offer) -> Plan:
    if offer.afresh.players:
        return plan.do(SayWhereWeAre())
    return plan.change(mode=offer.afresh).do(intent)


@handle_in_offer.register
def _not_yet(intent: intents.Move | intents.Query | intents.Unclear, plan: Plan, offer: Offer) -> Plan:
    return plan.do(SayWhereWeAre())
