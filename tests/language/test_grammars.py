"""Each language is complete, and means one thing by each phrase."""

import ast
import re
from itertools import islice
from pathlib import Path
from string import Formatter

import pytest

import voice_mia
from tests.support.talking import likeliest, listening
from voice_mia.game import dice
from voice_mia.game.house_rules import LONGEST, MOST, PRESETS, VALUES, HouseRules, change
from voice_mia.language import grammar, templates
from voice_mia.language.phrasing import Phrasing
from voice_mia.language.reader import reader
from voice_mia.language.words import keys, split
from voice_mia.messages import intents
from voice_mia.referee import plan

ENGLISH = grammar.load("en")
everywhere = pytest.mark.parametrize("code", grammar.languages())
PHASES = [{"game", "claim"}, {"game", "reveal"}, {"game", "over"}, {"paused"}, {"offer", "answer"}] + [
    {"setup", "answer", step} for step in ("names", "rules", "ready")
]
PHASES += [{"game", "claim", "computers", scope} for scope in ("practice", "no_dice")]
PHASES += [
    {"answer", scope} for scope in ("who", "more", "quit", "new_game", "manner", "rematch", "reminder")
]
FILLINGS = {
    "value": "43",
    "slip": "41",
    "die": "6",
    "no_die": "7",
    "name": "Ben",
    "other": "Cleo",
    "name's": "Bens",
    "names": "Ben",
    "absent": "Xaver",
    "absent's": "Xaver's",
    "claimant": "Anna",
    "claimant's": "Annas",
    "number": "3",
    "amount": "3",
    "meier": "Mia",
    "topic": "Bully",
}
FILLINGS |= {
    "guest": "Xaver",
    "guests": "Xaver",
    "letters": "x v",
    "text": "Xaver Xaver",
    "language": "English",
}


def rules_with(condition):
    return change(HouseRules(), dict(part.split("=") for part in condition.split()))


def blanks(ways):
    """Every wording of a line has the same, but for the word for 21, which any line may use."""
    each = [
        {name for _, name, _, _ in Formatter().parse(way) if name} - {"meier"}
        for way in ([ways] if isinstance(ways, str) else ways)
    ]
    assert all(names == each[0] for names in each), ways
    return each[0]


@everywhere
def test_every_intent_is_covered(code):
    def entries(language):
        return {(phrase.title, phrase.when, phrase.rule) for phrase in language.phrases}

    assert entries(grammar.load(code)) == entries(ENGLISH)
    without_phrases = {"rules", "unclear_rule", "attention", "unknown", "too_long", "missed", "both"}
    assert {
        phrase.title.partition(":")[0] for phrase in ENGLISH.phrases
    } == intents.KINDS.keys() - without_phrases


def test_every_intent_has_a_handler_wherever_it_can_be_said():
    for phrase in ENGLISH.phrases:
        kind, in_setup = intents.kind_of(phrase.title), plan.handle_in_setup
        special = any(
            each.dispatch(kind) is not each.dispatch(object) for each in (in_setup, plan.handle_in_offer)
        )
        only_before_play = phrase.when <= {"setup", "names", "rules", "ready", "offer"}
        assert plan.handle.dispatch(kind) is not plan.handle.dispatch(object) or (
            special and only_before_play
        ), phrase.title


@everywhere
def test_every_reply_is_covered(code):
    replies = grammar.load(code).replies
    assert replies.keys() == ENGLISH.replies.keys()
    for table in ("lines", "values", "stakes", "demo", "grammar"):
        assert replies[table].keys() == ENGLISH.replies[table].keys()
    assert set(replies["languages"]) == set(grammar.languages())
    for key, template in replies["lines"].items():
        assert (key, blanks(template)) == (key, blanks(ENGLISH.replies["lines"][key]))
    for key, ways in replies["again"].items():
        assert key == "any" or all(blanks(way) <= blanks(replies["lines"][key]) for way in ways), key
    for style in ("no_echo", "brief", "chatty", "seasoned"):
        assert all(
            blanks(template) <= blanks(replies["lines"][key]) for key, template in replies[style].items()
        )


def test_the_code_uses_only_replies_that_exist():
    used = set()
    for path in Path(voice_mia.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1]
            if name in ("say", "line", "Line", "refuse", "Illegal", "Happened") and call.args:
                options = [call.args[0]]
                while options:
                    option = options.pop()
                    options += [option.body, option.orelse] if isinstance(option, ast.IfExp) else []
                    used |= {option.value} if isinstance(option, ast.Constant) else set()
    assert len(used) > 100
    assert used - set(ENGLISH.replies["lines"]) == {
        "rule_made",
        "rules_changed",
    }  # these are worded by other lines


@everywhere
def test_every_rule_can_be_said_heard_and_explained(code):
    language = grammar.load(code)
    assert list(language.rules["rule"]) == list(VALUES)
    assert set(language.rules["preset"]) == set(PRESETS)
    for key, rule in language.rules["rule"].items():
        if key in MOST:
            assert set(rule["says"]) >= {"#"} | ({"off"} & set(VALUES[key])) and rule["examples"]
        else:
            assert set(rule["examples"]) == set(rule["says"]) - {"text"} == set(VALUES[key])
            assert ("text" in rule["says"]) == (key in LONGEST)
        assert rule["means"]
        for value, examples in rule["examples"].items():
            for text in examples:
                in_setup = likeliest(text, "setup answer rules", code)
                in_play = likeliest(f"{language.wake[0]}, {text}", "game claim", code)
                for reading in (in_setup, in_play):
                    assert (text, reading.intent, reading.wording, reading.loose) == (
                        text,
                        intents.Rules(((key, value),)),
                        1,
                        None,
                    )


@everywhere
def test_cues_name_only_concepts_that_exist(code):
    rules = grammar.load(code).rules
    cues = [cue for rule in rules["rule"].values() for cues in rule["cues"].values() for cue in cues]
    cues += [entry["cue"] for entry in (*rules["bundle"], *rules["preset"].values())]
    assert {name for cue in cues for name in re.findall(r"\w+", cue)} == set(rules["concepts"])


@everywhere
def test_each_phrase_is_accepted_and_means_one_thing(code):
    language, phrases = grammar.load(code), reader(code).phrases
    fillings = FILLINGS | {"span": " ".join(min(language.listed("tonight")))}
    for phrase in language.phrases:
        for scopes in (scopes for scopes in PHASES if scopes & phrase.when):
            now = listening(" ".join(scopes), rules_with(phrase.rule), addressed=phrase.addressed)
            for wording in {
                *templates.cover(phrase.template),
                *islice(templates.expand(phrase.template), 40),
            }:
                text = " ".join(fillings[word[1:-1]] if word.startswith("{") else word for word in wording)
                matches = phrases.matches(split(text), now)
                best = min(match.rank for match in matches)
                kinds = {type(match.intent) for match in matches if match.rank == best}
                assert kinds == {intents.kind_of(phrase.title)}, (text, scopes, kinds)


@everywhere
def test_no_spelling_has_two_values(code):
    for condition in {spelling.rule for spelling in grammar.load(code).spellings}:
        seen = {}
        for spelling in grammar.load(code).spellings:
            if grammar.holds(spelling.rule, rules_with(condition)):
                assert seen.setdefault(keys(spelling.text), spelling.value) == spelling.value, spelling


@everywhere
@pytest.mark.parametrize(
    "condition", ["", "hamburger=on ddr-meier=on enough=on bully=snake-eyes", "bee=on bully=meier"]
)
def test_players_can_use_the_referees_own_names_for_values(code, condition):
    rules = rules_with(condition)
    for value in dice.VALUES:
        name = Phrasing(grammar.load(code), rules).value(value)
        assert likeliest(name, "claim", code, rules=rules).intent.value == value
