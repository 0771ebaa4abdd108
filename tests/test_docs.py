"""The manual says what the code does."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.support.talking import Evening
from voice_mia.game import dice
from voice_mia.game.house_rules import CONFLICTS, LONGEST, MOST, NEEDS, PRESETS, VALUES, HouseRules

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
        listed = [HouseRules().value(key), f"1 to {MOST[key]}"] if key in MOST else [*VALUES[key]]
        assert values == ", ".join(listed + ["your words"] * (key in LONGEST))
        evening = Evening()
        evening.say(f"Referee, {example}", *["yes"] * (key == "forfeit"))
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


@pytest.mark.parametrize(("readme", "language"), [("README.md", "en"), ("README.de.md", "de")])
def test_the_readmes_conversation(readme, language):
    lines = re.findall(r"^    (\w+): +(.*)", (ROOT / readme).read_text(encoding="utf-8"), re.M)
    evening = Evening("", language=language)
    said = [evening.last.said] + [evening.say(words) for _, words in lines[1::2]]
    assert len(said) > 4
    assert said == [words for _, words in lines[::2]]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"\]\(.*?\)|[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "models/README.md"):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)
