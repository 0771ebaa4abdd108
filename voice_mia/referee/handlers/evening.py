"""The evening around the game: breaks, new games, and how the referee speaks."""

from dataclasses import dataclass, replace

from voice_mia.game import moves, postponing
from voice_mia.game.state import MIN_PLAYERS, State
from voice_mia.messages import effects, intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee.conversation import MANNER_STEPS, Ended, Offer, Paused, Playing, Setup
from voice_mia.referee.handlers import setup
from voice_mia.referee.plan import DeclineRematch, Plan, handle
from voice_mia.referee.questions import Question, Say

OKAY = Say(line("okay"))


class SayWhereWeAre(Intent): ...


@handle.register
def _say_where_we_are(intent: SayWhereWeAre, plan: Plan) -> Plan:
    match plan.conversation.mode:
        case Offer() as offer:
            return plan.say("ask_resume", names=offer.names)
        case Setup() as unfinished:
            return setup.prompt(plan, unfinished)
        case Paused():
            return plan.say("paused")
    return plan.say_standing()


@handle.register
def _pause(intent: intents.Pause, plan: Plan) -> Plan:
    return plan.change(mode=Paused(plan.conversation.setup or Playing())).say("paused")


@handle.register
def _carry_on(intent: intents.CarryOn, plan: Plan) -> Plan:
    mode = plan.conversation.mode
    return (
        plan.change(mode=mode.during if isinstance(mode, Paused) else mode)
        .say("carrying_on")
        .do(SayWhereWeAre())
    )


class Remind(Intent): ...


@handle.register
def _remind(intent: Remind, plan: Plan) -> Plan:
    return plan.ask(Question(line("reminder"), OKAY, intents.Quit(), Scope.REMINDER)).say_standing()


@dataclass(frozen=True)
class BeginAgain(Intent):
    new_players: bool = False


@handle.register
def _new_game(intent: intents.NewGame | intents.Rematch, plan: Plan) -> Plan:
    if plan.state.over and isinstance(intent, intents.Rematch):
        return plan.do(intents.DecidingRound() if plan.state.tied and intent.variant else BeginAgain())
    begin = BeginAgain(intent == intents.NewGame("players"))
    return plan.ask(Question(line("ask_new_game"), begin, intents.CarryOn(), Scope.NEW_GAME))


@handle.register
def _begin_again(intent: BeginAgain, plan: Plan) -> Plan:
    state, coming = plan.state, postponing.coming(plan.state, postponing.GAME)
    if intent.new_players or len(coming.seats) < 2 or coming.names == coming.computers:
        return setup.begin(plan, Setup(coming.rules, terms=coming.terms))
    last, names = plan.conversation.history.start, coming.names
    opened = last and (last.opener or last.players[0])
    moves_on = plan.conversation.memory.take_turns and opened in names
    opener = names[(names.index(str(opened)) + 1) % len(names)] if moves_on else None
    changes = [each.change for each in state.put_off]
    picked = [move.name for move in changes if isinstance(move, moves.SetTurn) and move.name in names]
    away = [
        move
        for move in dict.fromkeys(each.change for each in state.put_off if each.until == postponing.GAME)
        if isinstance(move, moves.SitOut) and move.name in names and coming.seat(move.name).away
    ][: len(names) - MIN_PLAYERS]
    table = Setup(
        coming.rules,
        names,
        computers=coming.computers,
        strength=coming.strength,
        opener=picked[-1] if picked else opener,
        terms=coming.terms,
        no_dice=coming.no_dice,
    )
    return (_changes_since(plan, coming) if changes else plan).start(table.start, *away)


def _changes_since(plan: Plan, coming: State) -> Plan:
    """The table may have forgotten what it put off."""
    for name in (name for name in plan.state.names if name not in coming.names):
        plan = plan.say("left", name=name)
    if changed := coming.rules.differences(plan.state.rules):
        plan = plan.say("rules_read_back", settings=changed)
    stayed = tuple(name for name in plan.state.names if name in coming.names)
    return plan if coming.names == stayed else plan.say("seats", names=coming.names)


@handle.register
def _decline_rematch(intent: DeclineRematch, plan: Plan) -> Plan:
    return plan.change(mode=Ended()).say("no_rematch")


@handle.register
def _manner(intent: intents.Manner, plan: Plan) -> Plan:
    conversation, wish = plan.conversation, intent.variant
    manner, question = conversation.manner, conversation.question
    if wish in ("no_echo", "brief", "normal", "chatty"):
        return plan.change(manner=replace(manner, style=wish)).say(f"now_{wish}")
    volume = manner.volume + (wish == "louder") - (wish == "quieter")
    speed = manner.speed + (wish == "faster") - (wish == "slower")
    if max(abs(volume), abs(speed)) > MANNER_STEPS:
        return plan.say("no_further")
    plan = plan.change(manner=replace(manner, volume=volume, speed=speed))
    if isinstance(conversation.mode, Setup | Offer) or (question and question.scope is not Scope.MANNER):
        return plan.say("okay")  # a yes belongs to the question that is open already
    return plan.ask(Question(line("like_this"), OKAY, intent, Scope.MANNER, patience=10))


@handle.register
def _name_meier(intent: intents.NameMeier, plan: Plan) -> Plan:
    return plan.change(manner=replace(plan.conversation.manner, meier=intent.word)).say("now_called")


def switch_language(plan: Plan, language: str) -> Plan:
    manner = plan.conversation.manner
    if language == manner.language:
        return plan
    return plan.change(manner=replace(manner, language=language)).cause(
        effects.SwitchLanguage(language, manner.language)
    )


@handle.register
def _language(intent: intents.Language, plan: Plan) -> Plan:
    if isinstance(offer := plan.conversation.mode, Offer):
        plan = plan.change(mode=replace(offer, language=intent.language))
    return switch_language(plan, intent.language).say("now_speaking").do(SayWhereWeAre())


@handle.register
def _sound_check(intent: intents.SoundCheck, plan: Plan) -> Plan:
    return plan.cause(effects.CheckSound())


@handle.register
def _show_page(intent: intents.ShowPage, plan: Plan) -> Plan:
    return plan.say("page_opened").cause(effects.OpenPage())


@handle.register
def _hush(intent: intents.Hush, plan: Plan) -> Plan:
    return plan.do(OKAY) if intent.variant == "never_mind" else plan.cause(effects.StopTalking())


@handle.register
def _late_answer(intent: intents.Answer, plan: Plan) -> Plan:
    return plan.do(SayWhereWeAre())


@handle.register
def _attention(intent: intents.Attention, plan: Plan) -> Plan:
    return plan.say("listening")


@handle.register
def _unknown(intent: intents.Unknown, plan: Plan) -> Plan:
    if intent.variant == "rule":
        return plan.say("no_such_rule")
    if intent.variant not in ("", "overheard", "request"):
        return plan.say(f"cannot_{intent.variant}")
    sorry = "cannot_request" if intent.variant == "request" else "not_understood"
    return plan.say(sorry).say(f"hint_{plan.state.phase}")


@handle.register
def _too_long(intent: intents.TooLong, plan: Plan) -> Plan:
    return plan.say("too_long")


@handle.register
def _missed(intent: intents.Missed, plan: Plan) -> Plan:
    return plan.refuse("once_more")


@handle.register
def _no_such_dice(intent: intents.NoSuchDice, plan: Plan) -> Plan:
    return plan.refuse("no_such_dice")
