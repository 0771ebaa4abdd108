"""The manual says what the code does."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.language.test_grammars import PHASES
from tests.support.talking import Evening
from voice_mia.game import dice
from voice_mia.game.house_rules import CONFLICTS, NEEDS, PRESETS, VALUES, HouseRules, change
from voice_mia.language import grammar
from voice_mia.language.interpreter import interpreter
from voice_mia.referee.intents import Listening

ROOT = Path(__file__).parents[1]
RULES = (ROOT / "docs/rules.md").read_text(encoding="utf-8")


def rows(text):
    """The cells of each table row that begins with code."""
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in re.findall(r"^\| `.*", text, re.M)]


def section(title):
    return RULES.split(f"## {title}\n")[1].split("\n## ")[0]


def test_the_ranking():
    assert f"    {' '.join(map(str, dice.ranking(HouseRules())))}\n" in RULES


def test_every_rule_with_its_values_and_a_wording_that_sets_it():
    table = rows(section("House rules"))
    assert [row[0].strip("`") for row in table] == list(VALUES)
    for key, (_, values, example, _) in zip(VALUES, table, strict=True):
        assert values == ("3, 1 to 20" if key == "lives" else ", ".join(VALUES[key]))
        evening = Evening()
        evening.say(f"Referee, {example}")
        assert evening.state["rules"][key] != HouseRules().value(key), example


def test_needs_conflicts_and_presets():
    for word, pairs in (("needs", NEEDS.items()), ("conflicts with", CONFLICTS)):
        assert re.findall(f"- `(.*)` {word} `(.*)`", RULES) == [("=".join(a), "=".join(b)) for a, b in pairs]
    listed = {
        name.strip("`"): dict(re.findall(r"([\w-]+)=([\w-]+)", text))
        for name, text in rows(section("Presets"))
    }
    assert listed == {name: rules.differences() for name, rules in PRESETS.items()}


def test_the_rule_file_is_toml():
    assert set(tomllib.loads(section("Rule files").split("```")[1].removeprefix("toml"))) < set(VALUES)


@pytest.mark.parametrize(("column", "language"), [(1, "en"), (2, "de")])
def test_what_you_can_say(column, language):
    extras = ("hand-back", "equal-claims", "riedo", "dropped-die", "meier-makes-rule")
    rules, shown = change(HouseRules(), dict.fromkeys(extras, "on")), set()
    phases = [Listening(frozenset(scopes), rules, ("Anna", "Ben", "Cleo")) for scopes in PHASES]
    misfits = []
    for row in rows((ROOT / "docs/what-you-can-say.md").read_text(encoding="utf-8")):
        kinds = set(re.findall(r"`(\w+)`", row[0]))
        for example in re.findall(r'"(.*?)"', row[column]):
            matches = [interpreter(language).matcher.match(example, phase) for phase in phases]
            meant = kinds & {match.intent.kind for match in matches if match and match.sure}
            misfits += [] if meant else [example]
            shown |= meant
    assert misfits == []
    assert shown == {phrase.kind for phrase in grammar.load(language).phrases} | {"rules"}


@pytest.mark.parametrize(("readme", "language"), [("README.md", "en"), ("README.de.md", "de")])
def test_the_readmes_conversation(readme, language):
    lines = re.findall(r"^    (\w+): +(.*)", (ROOT / readme).read_text(encoding="utf-8"), re.M)
    evening = Evening("", language=language)
    said = [evening.last.said] + [evening.say(words) for _, words in lines[1::2]]
    assert len(said) > 4
    assert said == [words for _, words in lines[::2]]


def test_links_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "models/README.md"):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
