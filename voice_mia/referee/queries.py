"""Questions from the table. None of them changes the game."""

from voice_mia.game import dice
from voice_mia.game.events import Paid, Revealed
from voice_mia.game.house_rules import VALUES
from voice_mia.referee import announcing, recap
from voice_mia.referee.conversation import Conversation, Handler, Question
from voice_mia.referee.intents import Intent
from voice_mia.referee.lines import Line, line

RULES_IN_A_BREATH = 5


def score(talk: Conversation, intent: Intent) -> None:
    names = [intent.name] if intent.name else talk.state.names
    talk.say(
        "score", scores=[announcing.score_of(name, talk.state) for name in names if name in talk.state.names]
    )
    if not intent.name:
        talk.lines += recap.wins(talk.state)


def repeat(talk: Conversation, intent: Intent) -> None:
    talk.lines += talk.last_said


def what_happened(talk: Conversation, intent: Intent) -> None:
    step = talk.history.steps[-1]
    talk.lines += [_reveal(event) for event in step.events if isinstance(event, Revealed)]
    others = [event for event in step.events if not isinstance(event, Revealed)]
    told = announcing.announce(others, step.state)
    if step.state.standing and all(said.key.startswith("claimed") for said in told):
        told = []  # where play stands tells it better, as it names the claimant
    talk.lines += told or [announcing.standing(talk.state)]


def why(talk: Conversation, intent: Intent) -> None:
    for step in talk.history.this_game():
        paid = [
            e for e in step.events if isinstance(e, Paid) and (intent.name is None or intent.name in e.names)
        ]
        if paid:
            talk.lines += [_reveal(event) for event in step.events if isinstance(event, Revealed)]
            talk.lines += announcing.announce(paid, step.state)
            return
    talk.say("nothing_lost")


def _reveal(event: Revealed) -> Line:
    key = "was_revealed" if event.dice else "was_true" if event.true else "was_lie"
    return line(key, name=event.claimant, value=event.claim, dice=event.dice)


def what_beats(talk: Conversation, intent: Intent) -> None:
    assert intent.value
    rules = talk.setup.rules if talk.setup else talk.state.rules
    higher = dice.above(intent.value, rules)
    if not higher:
        talk.say("nothing_beats", value=intent.value)
    elif len(higher) <= 3:
        talk.say("beaten_by", value=intent.value, values=higher)
    else:
        talk.say("beaten_from", value=intent.value, lowest=higher[0], highest=higher[-1])


def rules_in_force(talk: Conversation, intent: Intent) -> None:
    now = talk.setup.rules if talk.setup else talk.state.rules
    if changed := now.differences():
        talk.say("rules_in_force", settings={"lives": now.value("lives")} | changed)
    else:
        talk.say("classic_rules")
    if coming := talk.coming_rules.differences(now):
        talk.say("rules_coming", settings=coming)
    if talk.state.table_rule:
        talk.lines.append(announcing.table_rule(talk.state))


def list_rules(talk: Conversation, intent: Intent, start: int = 0) -> None:
    keys, end = list(VALUES), start + RULES_IN_A_BREATH
    talk.say("rule_group", keys=keys[start:end])
    if end < len(keys):
        yes, no = (lambda: list_rules(talk, intent, end)), (lambda: talk.say("okay"))
        talk.ask(Question(line("more"), yes, no, scope="more"))
    else:
        talk.say("presets")


def explain(talk: Conversation, intent: Intent) -> None:
    if intent.text in VALUES:
        talk.say("explained", key=intent.text, settings={intent.text: talk.coming_rules.value(intent.text)})
    else:
        talk.say("explained_preset", preset=intent.text)


def how_to_play(talk: Conversation, intent: Intent) -> None:
    rules = talk.setup.rules if talk.setup else talk.state.rules
    order = dice.ranking(rules)
    talk.say("how_claims", lowest=order[0], highest=order[-1])
    talk.say("how_doubts", points=1)
    talk.say(f"how_meier_{rules.meier}")
    talk.say(f"how_{rules.ending.replace('-', '_')}", left=rules.lives)
    told = ("lives", "stakes", "ending", "meier")
    others = {key: value for key, value in rules.differences().items() if key not in told}
    if len(others) > 3:  # a newcomer gets half a minute, not a lecture
        talk.say("how_many_rules", count=len(others))
    elif others:
        talk.say("how_house_rules", settings=others)


def give_help(talk: Conversation, intent: Intent) -> None:
    if talk.setup:
        talk.say("help_names" if talk.setup.step == "names" else "help_rules")
    else:
        talk.say(f"help_{talk.state.phase}")


HANDLERS: dict[str, Handler] = {
    "whose_turn": lambda talk, _: talk.say_standing(),
    "to_beat": lambda talk, _: talk.lines.append(announcing.to_beat(talk.state)),
    "score": score,
    "repeat": repeat,
    "what_happened": what_happened,
    "why": why,
    "what_beats": what_beats,
    "rules_in_force": rules_in_force,
    "list_rules": list_rules,
    "explain": explain,
    "how_to_play": how_to_play,
    "which_table_rule": lambda talk, _: talk.lines.append(announcing.table_rule(talk.state)),
    "help": give_help,
}
