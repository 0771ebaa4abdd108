"""Choosing house rules by voice, during set-up or in mid-game."""

from voice_mia.game import moves
from voice_mia.game.house_rules import (
    MAX_LIVES,
    PRESETS,
    VALUES,
    Conflict,
    HouseRules,
    Setting,
    change,
    default,
)
from voice_mia.referee.conversation import Conversation, Handler, Memory, Question
from voice_mia.referee.intents import Intent
from voice_mia.referee.lines import line

SHORT_READ_BACK = 3
MAX_RULE_SETS = 50
MAX_RULE_SET_NAME = 40


def set_rules(talk: Conversation, intent: Intent) -> None:
    """`variant` tells whether `text` names a preset or a saved set to start from."""
    wanted = dict(intent.settings)
    if any(value not in VALUES[key] for key, value in wanted.items()):
        talk.say("lives_range", most=MAX_LIVES)
        return
    base, announcement = talk.coming_rules, None
    if intent.variant:
        base = (PRESETS if intent.variant == "preset" else talk.memory.rule_sets)[intent.text]
        announcement = line(f"chose_{intent.variant}", preset=intent.text, text=intent.text)

    def attempt(wanted: dict[str, str]) -> None:
        try:
            rules = change(base, wanted)
        except Conflict as conflict:
            resolve(wanted, conflict.wanted, conflict.other)
            return
        if announcement:
            talk.lines.append(announcement)
            if kept := {key: value for key, value in base.differences().items() if rules.has((key, value))}:
                talk.say("rules_read_back", settings=kept)
        _adopt(talk, base, wanted, rules)

    def resolve(wanted: dict[str, str], new: Setting, old: Setting) -> None:
        def drop(loser: Setting) -> None:
            key, value = loser
            rest = {k: v for k, v in wanted.items() if k != key}
            attempt(rest | {key: default(key)} if value != default(key) else rest)

        def chosen(answer: Intent) -> bool:
            said = dict(answer.settings)
            if answer.kind == "choice":
                drop(old if answer.variant == "first" else new)
            elif (new[0] in said) != (old[0] in said):
                named, other = (new, old) if new[0] in said else (old, new)
                drop(other if said[named[0]] == named[1] else named)
            else:
                return False
            return True

        asked = line("ask_conflict", settings=dict([new]), others=dict([old]))
        talk.ask(Question(asked, no=lambda: drop(new), other=chosen, scope="choice", patience=60))

    attempt(wanted)


def _adopt(talk: Conversation, base: HouseRules, wanted: dict[str, str], rules: HouseRules) -> None:
    if wanted:
        # "No reversing" means four rules, of which usually one was on.
        news = {key: value for key, value in wanted.items() if not base.has((key, value))}
        talk.say("rules_read_back", settings=news if news and len(wanted) > SHORT_READ_BACK else wanted)
    if implied := {key: value for key, value in rules.differences(base).items() if key not in wanted}:
        talk.say("rules_implied", settings=implied)
    if talk.setup:
        talk.setup.rules, talk.setup.failures = rules, 0
        if talk.setup.step != "names" or len(talk.setup.players) > 1:
            talk.setup.step = "ready"
        talk.say("ask_ready" if talk.setup.step == "ready" else "who_plays")
    elif rules != talk.coming_rules and talk.play(moves.ChangeRules(rules)):
        if table := talk.memory.last_table:
            talk.memory = Memory(moves.Start(table.players, rules), talk.memory.rule_sets)
    elif not talk.lines:
        talk.say("okay")


def unclear_rule(talk: Conversation, intent: Intent) -> None:
    talk.say("unclear_rule", key=intent.text)


def save_rules(talk: Conversation, intent: Intent) -> None:
    name = intent.text
    others = {key: rules for key, rules in talk.memory.rule_sets.items() if key.lower() != name.lower()}

    def save() -> None:
        talk.memory = Memory(talk.memory.last_table, others | {name: talk.coming_rules})
        talk.say("rules_saved", text=name)

    if len(name) > MAX_RULE_SET_NAME:
        talk.say("name_too_long", most=MAX_RULE_SET_NAME)
    elif len(others) >= MAX_RULE_SETS:
        talk.say("too_many_rule_sets", most=MAX_RULE_SETS)
    elif any(
        key not in others and rules != talk.coming_rules for key, rules in talk.memory.rule_sets.items()
    ):
        talk.ask(Question(line("ask_replace_rules", text=name), save, lambda: talk.say("okay")))
    else:
        save()


HANDLERS: dict[str, Handler] = {"rules": set_rules, "unclear_rule": unclear_rule, "save_rules": save_rules}
