"""Spoken set-up: who is playing, by which rules, and go."""

from voice_mia.game.house_rules import HouseRules
from voice_mia.game.state import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from voice_mia.referee import calls
from voice_mia.referee.conversation import Conversation, Handler, Question, Setup
from voice_mia.referee.intents import Intent
from voice_mia.referee.lines import line

FAILURES_BEFORE_SPELLING = 2


def begin(talk: Conversation, rules: HouseRules) -> None:
    talk.setup = Setup(rules)
    talk.say("who_plays_or_same" if talk.memory.last_table else "who_plays")


def _setup(talk: Conversation) -> Setup:
    assert talk.setup
    return talk.setup


def prompt(talk: Conversation) -> None:
    """Put the question of the current step."""
    setup = _setup(talk)
    if setup.step != "names":
        talk.say("ask_rules" if setup.step == "rules" else "ask_ready")
    elif not setup.players:
        talk.say("who_plays")
    else:
        key = "who_else" if len(setup.players) < MIN_PLAYERS else "ask_everyone"
        talk.say(key, names=list(setup.players), count=len(setup.players))


def _seat(talk: Conversation, players: list[str], intent: Intent) -> None:
    setup = _setup(talk)
    if len(players) > MAX_PLAYERS:
        talk.say("table_full")
        return
    if any(len(name) > MAX_NAME_LENGTH for name in players):
        talk.say("name_too_long", most=MAX_NAME_LENGTH)
        return
    unique: dict[str, str] = {}
    for name in players:
        if name.lower() in unique:
            talk.say("name_taken", name=name)
        unique.setdefault(name.lower(), name)
    setup.players, setup.mending, setup.step = list(unique.values()), None, "names"
    if intent.alike and set(intent.alike) <= set(setup.players):
        name, other = intent.alike
        setup.mending = setup.players.index(name)

        def keep() -> None:
            setup.mending = None
            prompt(talk)

        asked = line("ask_alike", name=name, other=other)
        talk.ask(Question(asked, keep, lambda: talk.say("ask_nickname", name=name), patience=60))
    else:
        prompt(talk)


def _replace(talk: Conversation, seat: int, intent: Intent) -> None:
    players = _setup(talk).players
    _seat(talk, [*players[:seat], *intent.guests, *players[seat + 1 :]], intent)


def names(talk: Conversation, intent: Intent) -> None:
    setup, guests = _setup(talk), list(intent.guests)
    if not setup.players:
        setup.failures = 0  # whatever came before was no name that we got wrong
    if intent.variant == "more":
        _seat(talk, setup.players + guests, intent)
    elif len(guests) > 1 and set(guests) & set(setup.players):  # the whole list once more
        _seat(talk, guests, intent)
    elif setup.mending is not None and len(guests) == 1:
        _replace(talk, setup.mending, intent)
    elif intent.variant == "spelled" and intent.alike and intent.alike[1] in setup.players:
        _replace(talk, setup.players.index(intent.alike[1]), intent)
    elif intent.variant == "spelled" and setup.players and setup.failures >= FAILURES_BEFORE_SPELLING:
        setup.failures = 0
        _replace(talk, len(setup.players) - 1, intent)
    else:
        _seat(talk, setup.players + guests, intent)


def rename(talk: Conversation, intent: Intent) -> None:
    setup = _setup(talk)
    if not setup.players or (intent.name is None and len(intent.guests) > 1):
        _seat(talk, list(intent.guests), intent)
        return
    seat = setup.players.index(intent.name) if intent.name else len(setup.players) - 1
    setup.failures += 1
    if intent.guests:
        _replace(talk, seat, intent)
        if setup.failures >= FAILURES_BEFORE_SPELLING and not talk.question:
            talk.lines.insert(len(talk.lines) - 1, line("may_spell"))
    else:
        setup.step, setup.mending = "names", seat
        talk.say("offer_spelling" if setup.failures >= FAILURES_BEFORE_SPELLING else "name_again")


def drop(talk: Conversation, intent: Intent) -> None:
    players = _setup(talk).players
    _seat(talk, [name for name in players if name != intent.name] if intent.name else players[:-1], intent)


def not_understood(talk: Conversation, intent: Intent) -> None:
    setup = _setup(talk)
    setup.failures += 1
    # A table that is only chatting hears this twice, and then just now and then.
    if setup.failures > FAILURES_BEFORE_SPELLING and setup.failures % 4 and not intent.addressed:
        return
    if setup.step != "names":
        talk.say("rule_not_understood")
    else:
        talk.say("offer_spelling" if setup.failures >= FAILURES_BEFORE_SPELLING else "names_not_understood")


def go_on(talk: Conversation, intent: Intent) -> None:
    setup = _setup(talk)
    if len(setup.players) < MIN_PLAYERS:
        talk.say("too_few")
        prompt(talk)
    elif setup.step == "names" and intent.variant != "now":
        setup.step, setup.mending, setup.failures = "rules", None, 0
        prompt(talk)
    else:
        talk.start(tuple(setup.players), setup.rules)


def answer(talk: Conversation, intent: Intent) -> None:
    setup, yes = _setup(talk), intent.kind == "yes"
    if yes != (setup.step == "rules"):
        go_on(talk, intent)
    elif setup.step != "names":
        setup.step = "rules"
        talk.say("which_rules")
    else:
        setup.failures += 1
        talk.say("offer_spelling" if setup.failures >= FAILURES_BEFORE_SPELLING else "what_to_mend")


def opening_claim(talk: Conversation, intent: Intent) -> None:
    """A table that just starts playing has answered "shall we start?"."""
    go_on(talk, intent)
    if not talk.setup:
        talk.lines.clear()
        calls.claim(talk, intent)


def same_as_last_time(talk: Conversation, intent: Intent) -> None:
    setup, table = _setup(talk), talk.memory.last_table
    if table is None:
        talk.say("no_last_table")
        prompt(talk)
        return
    players = table.players if setup.step == "names" else tuple(setup.players)
    talk.say("same_table", names=players)
    if changed := table.rules.differences():
        talk.say("rules_read_back", settings=changed)
    talk.start(players, table.rules)


def step_back(talk: Conversation, intent: Intent) -> None:
    setup = _setup(talk)
    if setup.step == "names":
        drop(talk, intent)
        return
    if setup.step == "ready":
        setup.rules = HouseRules()
        talk.say("classic_rules")
    setup.step = "rules" if setup.step == "ready" else "names"
    prompt(talk)


def start_over(talk: Conversation, intent: Intent) -> None:
    begin(talk, _setup(talk).rules)


HANDLERS: dict[str, Handler] = {
    "names": names,
    "rename": rename,
    "drop": drop,
    "go_on": go_on,
    "yes": answer,
    "no": answer,
    "claim": opening_claim,
    "same_as_last_time": same_as_last_time,
    "undo": step_back,
    "start_over": start_over,
    "unknown": not_understood,
}
