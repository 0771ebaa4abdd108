"""The evening around the game: breaks, new games, the end, and how the referee speaks."""

from dataclasses import dataclass, replace

from voice_mia.game import moves, seating
from voice_mia.messages import effects, intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import line
from voice_mia.messages.listening import Scope
from voice_mia.referee import recap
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
        return plan.do(BeginAgain())
    begin = BeginAgain(intent == intents.NewGame("players"))
    return plan.ask(Question(line("ask_new_game"), begin, intents.CarryOn(), Scope.NEW_GAME))


@handle.register
def _begin_again(intent: BeginAgain, plan: Plan) -> Plan:
    coming = seating.next_round(plan.state)
    if intent.new_players or len(coming.seats) < 2 or coming.names == coming.computers:
        return setup.begin(plan, Setup(coming.rules))
    last, names = plan.conversation.history.start, coming.names
    opened = last and (last.opener or last.players[0])
    moves_on = plan.conversation.memory.take_turns and opened in names
    opener = names[(names.index(str(opened)) + 1) % len(names)] if moves_on else None
    return plan.start(moves.Start(names, coming.rules, coming.computers, coming.strength, opener=opener))


@handle.register
def _decline_rematch(intent: DeclineRematch, plan: Plan) -> Plan:
    return plan.change(mode=Ended()).say("no_rematch")


class SayGoodbye(Intent): ...


@handle.register
def _quit(intent: intents.Quit, plan: Plan) -> Plan:
    stay = SayWhereWeAre() if isinstance(plan.conversation.mode, Paused) else intents.CarryOn()
    return plan.ask(Question(line("ask_quit"), SayGoodbye(), stay, Scope.QUIT))


@handle.register
def _say_goodbye(intent: SayGoodbye, plan: Plan) -> Plan:
    # Where nobody can go out, quitting is the only end that a game has.
    done = plan.state.over or (plan.state.rules.ending == "never" and not plan.conversation.setup)
    plan = plan.change(mode=Ended()) if done else plan
    return plan.tell(*recap.farewell(plan.conversation.history)).say("goodbye").cause(effects.Exit())


@handle.register
def _manner(intent: intents.Manner, plan: Plan) -> Plan:
    conversation, wish = plan.conversation, intent.variant
    manner, question = conversation.manner, conversation.question
    if wish in ("brief", "normal", "chatty"):
        return plan.change(manner=replace(manner, style=wish)).say(f"now_{wish}")
    volume = manner.volume + (wish == "louder") - (wish == "quieter")
    speed = manner.speed + (wish == "faster") - (wish == "slower")
    if max(abs(volume), abs(speed)) > MANNER_STEPS:
        return plan.say("no_further")
    plan = plan.change(manner=replace(manner, volume=volume, speed=speed))
    if isinstance(conversation.mode, Setup | Offer) or (question and question.scope is not Scope.MANNER):
        return plan.say("okay")  # a yes belongs to the question that is open already
    return plan.ask(Question(line("like_this"), OKAY, intent, Scope.MANNER, patience=10))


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
