"""The evening around the game: people come and go, breaks, new games, and how the referee speaks."""

from dataclasses import replace
from functools import partial

from voice_mia.game import moves
from voice_mia.game.state import MAX_NAME_LENGTH
from voice_mia.referee import setup
from voice_mia.referee.conversation import STEPS, STYLES, Conversation, Handler, Question
from voice_mia.referee.intents import Intent
from voice_mia.referee.lines import line


def join(talk: Conversation, intent: Intent) -> None:
    if not intent.guests:
        talk.say("who_joins")
        return
    state, guest, after = talk.state, intent.guests[0], intent.name
    if after in state.names:
        previous = state.names[state.names.index(after) - 1]
        after = previous if intent.variant == "before" or previous == intent.other else after
    if len(guest) > MAX_NAME_LENGTH:
        talk.say("name_too_long", most=MAX_NAME_LENGTH)
    elif guest in state.names and state.seat(guest).away:
        talk.play(moves.ComeBack(guest))
    elif intent.alike:
        talk.ask(
            Question(
                line("ask_alike", name=guest, other=intent.alike[1]),
                lambda: talk.play(moves.Join(guest, after)),
                lambda: talk.say("join_by_nickname"),
            )
        )
    else:
        talk.play(moves.Join(guest, after))


def change_seat(talk: Conversation, intent: Intent) -> None:
    assert intent.name
    if intent.other:
        talk.play(moves.Swap(intent.name, intent.other))
    else:
        talk.play(
            {"leave": moves.Leave, "sit_out": moves.SitOut, "come_back": moves.ComeBack}[intent.kind](
                intent.name
            )
        )


def pause(talk: Conversation, intent: Intent) -> None:
    talk.paused = True
    talk.say("paused")


def carry_on(talk: Conversation, intent: Intent) -> None:
    talk.paused = False
    talk.say("carrying_on")
    say_where_we_are(talk)


def remind(talk: Conversation) -> None:
    offer_to_quit = partial(quit_playing, talk, Intent("quit"))
    talk.ask(Question(line("reminder"), lambda: talk.say("okay"), offer_to_quit, scope="reminder"))
    talk.say_standing()


def say_where_we_are(talk: Conversation) -> None:
    if talk.offer:
        talk.ask(talk.offer)
    elif talk.setup:
        setup.prompt(talk)
    else:
        talk.say_standing()


def new_game(talk: Conversation, intent: Intent) -> None:
    def begin() -> None:
        if intent.variant == "players" or len(talk.state.seats) < 2:
            setup.begin(talk, talk.coming_rules)
        else:
            talk.rematch()

    if talk.state.over and intent.kind == "rematch":
        begin()
    else:
        stay = partial(carry_on, talk, intent)
        talk.ask(Question(line("ask_new_game"), begin, stay, scope="new_game", costly=True))


def quit_playing(talk: Conversation, intent: Intent) -> None:
    def leave() -> None:
        talk.finished = True
        talk.say("goodbye")

    def stay() -> None:
        if talk.paused:
            pause(talk, intent)
        else:
            carry_on(talk, intent)

    talk.ask(Question(line("ask_quit"), leave, stay, scope="quit", costly=True))


def change_manner(talk: Conversation, intent: Intent) -> None:
    manner, wish = talk.manner, intent.variant
    if wish in STYLES:
        talk.manner = replace(manner, style=wish)
        talk.say(f"now_{wish}")
        return
    volume = manner.volume + (wish == "louder") - (wish == "quieter")
    speed = manner.speed + (wish == "faster") - (wish == "slower")
    if max(abs(volume), abs(speed)) > STEPS:
        talk.say("no_further")
        return
    talk.manner = replace(manner, volume=volume, speed=speed)
    if talk.setup or talk.offer or (talk.question and talk.question.scope != "manner"):
        talk.say("okay")  # a yes belongs to the question that is open already
    else:
        more = partial(change_manner, talk, intent)
        talk.ask(Question(line("like_this"), lambda: talk.say("okay"), more, scope="manner", patience=10))


def change_language(talk: Conversation, intent: Intent) -> None:
    talk.manner = replace(talk.manner, language=intent.text)
    talk.say("now_speaking")
    say_where_we_are(talk)


def sound_check(talk: Conversation, intent: Intent) -> None:
    talk.check_wanted = True


HANDLERS: dict[str, Handler] = {
    "join": join,
    "leave": change_seat,
    "sit_out": change_seat,
    "come_back": change_seat,
    "swap": change_seat,
    "pause": pause,
    "carry_on": carry_on,
    "new_game": new_game,
    "rematch": new_game,
    "quit": quit_playing,
    "manner": change_manner,
    "language": change_language,
    "sound_check": sound_check,
    "hush": lambda talk, _: None,  # being heard has already stopped the loudspeaker
    "attention": lambda talk, _: talk.say("listening"),
    "unknown": lambda talk, _: talk.say("not_understood"),
    "too_long": lambda talk, _: talk.say("too_long"),
}
