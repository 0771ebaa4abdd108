"""Each language is complete, and means one thing by each phrase."""

import ast
import re
from itertools import islice
from pathlib import Path
from string import Formatter

import pytest

import voice_mia
from voice_mia.game import dice
from voice_mia.game.house_rules import PRESETS, VALUES, HouseRules, change
from voice_mia.language import grammar, request_words, requests, templates
from voice_mia.language.expectation import Hypothesis
from voice_mia.language.interpreter import interpreter
from voice_mia.language.phrasing import Phrasing
from voice_mia.language.words import keys, split
from voice_mia.referee import queries, referee, setup
from voice_mia.referee.intents import ABOUT_A_PLAYER, ANSWERS, QUESTIONS, Listening, Verdict

ENGLISH = grammar.load("en")
everywhere = pytest.mark.parametrize("code", grammar.languages())
PHASES = [{"game", "claim"}, {"game", "reveal"}, {"game", "over"}, {"paused"}, {"offer", "answer"}] + [
    {"setup", "answer", step} for step in ("names", "rules", "ready")
]
PHASES += [
    {"answer", scope} for scope in ("who", "more", "quit", "new_game", "manner", "rematch", "reminder")
]
FILLINGS = {
    "value": "43",
    "slip": "41",
    "name": "Ben",
    "other": "Cleo",
    "name's": "Bens",
    "number": "3",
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


def blanks(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@everywhere
def test_every_intent_is_covered(code):
    def intents(language):
        return {(phrase.kind, phrase.variant, phrase.when, phrase.rule) for phrase in language.phrases}

    assert intents(grammar.load(code)) == intents(ENGLISH)
    without_phrases = {"rules", "unclear_rule", "attention", "unknown", "too_long"}
    handled = {*referee.HANDLERS, *setup.HANDLERS, *ANSWERS}
    assert {phrase.kind for phrase in ENGLISH.phrases} == handled - without_phrases


@everywhere
def test_every_reply_is_covered(code):
    replies = grammar.load(code).replies
    assert replies.keys() == ENGLISH.replies.keys()
    for table in ("lines", "values", "stakes", "board", "demo", "grammar"):
        assert replies[table].keys() == ENGLISH.replies[table].keys()
    assert set(replies["languages"]) == set(grammar.languages())
    for key, template in replies["lines"].items():
        assert (key, blanks(template)) == (key, blanks(ENGLISH.replies["lines"][key]))
    for style in ("brief", "chatty"):
        assert all(
            blanks(template) <= blanks(replies["lines"][key]) for key, template in replies[style].items()
        )


def test_the_code_uses_only_replies_that_exist():
    used = set()
    for path in Path(voice_mia.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1]
            if name in ("say", "line", "Line", "Illegal", "Happened") and call.args:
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
    setting_up = Listening(frozenset({"setup", "answer", "rules"}))
    for key, rule in language.rules["rule"].items():
        assert key == "lives" or set(rule["examples"]) == set(rule["says"]) == set(VALUES[key])
        assert rule["means"]
        for value, examples in rule["examples"].items():
            for text in examples:
                understood = interpreter(code).understand([Hypothesis(text)], setting_up)
                assert (text, understood.intent.settings, understood.verdict) == (
                    text,
                    ((key, value),),
                    Verdict.ACT,
                )


@everywhere
def test_cues_name_only_concepts_that_exist(code):
    rules = grammar.load(code).rules
    cues = [cue for rule in rules["rule"].values() for cues in rule["cues"].values() for cue in cues]
    cues += [entry["cue"] for entry in (*rules["bundle"], *rules["preset"].values())]
    assert {name for cue in cues for name in re.findall(r"\w+", cue)} == set(rules["concepts"])


@everywhere
def test_every_request_is_covered_by_concepts_that_exist(code):
    def intents(requests):
        return {(entry["intent"], *entry["when"]) for entry in requests["request"]}

    data = grammar.load(code).requests
    assert intents(data) == intents(ENGLISH.requests)
    assert {title.partition(":")[0] for title, *_ in intents(data)} <= set(referee.HANDLERS)
    cues = [cue for entry in data["request"] for way in requests.WAYS for cue in entry.get(way, ())]
    used = {name for cue in cues for name in re.findall(r"\w+", cue)}
    assert used - {"name", "other", "guest", *request_words.LISTS} == set(data["concepts"])


def test_every_question_and_request_about_a_player_has_its_words():
    assert set(queries.HANDLERS) == QUESTIONS
    assert {f"meant_{kind}" for kind in ABOUT_A_PLAYER} < set(ENGLISH.replies["lines"])


@everywhere
def test_each_phrase_is_accepted_and_means_one_thing(code):
    language, matcher = grammar.load(code), interpreter(code).matcher
    for phrase in language.phrases:
        for scopes in (scopes for scopes in PHASES if scopes & phrase.when):
            listening = Listening(frozenset(scopes), rules_with(phrase.rule), ("Anna", "Ben", "Cleo"))
            for wording in {
                *templates.cover(phrase.template),
                *islice(templates.expand(phrase.template), 40),
            }:
                text = " ".join(FILLINGS[word[1:-1]] if word.startswith("{") else word for word in wording)
                readings = matcher.readings(split(text), listening, phrase.addressed)
                cheapest = min(reading.cost for reading in readings)
                kinds = {reading.intent.kind for reading in readings if reading.cost == cheapest}
                assert kinds == {phrase.kind}, (text, scopes, kinds)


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
        assert (
            interpreter(code).matcher.match(name, Listening(frozenset({"claim"}), rules)).intent.value
            == value
        )
