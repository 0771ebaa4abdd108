"""What the table has agreed survives a restart, and the league follows new names and dates."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.program import fails, json_lines, run
from tests.support.talking import Evening
from voice_mia.storage.keeper import Keeper

ANNA_WINS = "43", "I give up"
DUEL = {"players": "Anna,Ben", "rules": "lives=1"}


def standings(*flags):
    return {row["name"]: (row["games"], row["wins"]) for row in json_lines("league", *flags)}


@pytest.mark.parametrize(
    "agreed",
    [
        "last round",
        "Referee, we play two rounds",
        "Referee, Ben leaves after this round",
        "Referee, a Meier costs three",
        "Referee, we play for push-ups; yes",
        "Referee, the loser sings; yes; last round",
        "Referee, Ben starts with five lives",
        "Referee, Ben drinks double",
        "Referee, we play for sips; Referee, Ben is driving",
        "Referee, call Ben Benny",
        "Referee, we call it Mexico",
        "stop repeating the claims",
        "shuffle the seats",
        "pick who starts",
        "Referee, six lives next game; last round",
    ],
)
def test_a_restart_changes_nothing(night, agreed):
    begun, rest = [*agreed.split("; "), "43"], ["54", "Meier", "it's true", "yes", "43", "I give up"]
    unbroken = Evening()
    unbroken.say(*begun, *rest)
    night(*begun)
    resumed = night("yes", *rest)
    assert resumed.state == unbroken.state
    assert [each.said for each in resumed.replies[-6:]] == [each.said for each in unbroken.replies[-6:]]


def test_the_clock_goes_on_where_it_stopped(night, home):
    with closing(Keeper(home)) as keeper:
        evening = Evening(rules="time-limit=30", keeper=keeper)
        evening.say("43")
        evening.wait(725)
    assert "Eighteen minutes left." in night("yes").last.said


def test_a_shared_lead_is_offered_again(night):
    night("last round", *ANNA_WINS)
    assert night("yes").last.said.endswith("Anna and Cleo share the lead. A deciding round?")


def test_a_handicap_and_what_is_put_off_reach_a_game_after_a_restart(night):
    night("Referee, Anna starts with two lives", "Referee, four lives next game", *ANNA_WINS, **DUEL)
    assert night(**DUEL).lives == [2, 4]


def test_a_roll_for_a_person_is_the_same_after_a_restart(night):
    table = {"players": "Anna,Robo", "computers": ("Robo",)}
    told = night("I have no dice", seed=None, **table).last.sentences[-1].text
    assert told.startswith("Your dice:") and told in night("yes", seed=None, **table).last.said


def test_a_new_name_keeps_its_row(night):
    night(*ANNA_WINS, "no", **DUEL)
    night("Referee, call Anna Annie", *ANNA_WINS, "no", **DUEL)
    assert standings() == {"Annie": (2, 2), "Ben": (2, 0)}
    night(*ANNA_WINS, "no", **DUEL)
    assert standings() == {"Annie": (2, 2), "Anna": (1, 1), "Ben": (3, 0)}


def test_unless_it_is_undone(night):
    night(*ANNA_WINS, "no", **DUEL)
    evening = night("Referee, call Anna Annie", "who's the champion", **DUEL)
    assert "Annie" in evening.last.said
    night("yes", "undo", players="")
    assert standings() == {"Anna": (1, 1), "Ben": (1, 0)}


def test_a_name_with_a_row_of_its_own_takes_over_only_tonight(night):
    night(*ANNA_WINS, "no", players="Anna,Hanna", rules="lives=1")
    night("43", "Referee, call Anna Hanna", "I give up", "no", **DUEL)
    assert standings() == {"Anna": (1, 1), "Hanna": (2, 1), "Ben": (1, 0)}


def test_erasing_reaches_the_forfeit_and_both_names(night, home):
    words = "Referee, the loser washes Ben's car", "yes", "Referee, save these rules as Friday"
    night(*words, "Referee, call Ben Benny", "Referee, Benny drinks double", *ANNA_WINS, "no", **DUEL)
    assert run("forget", "--yes", "Benny").returncode == 0
    kept = "".join(path.read_text(encoding="utf-8") for path in home.rglob("*.json*"))
    assert "Ben" not in kept and "washes X's car" in kept
    assert standings() == {"Anna": (1, 1)}


def test_but_not_a_former_name_that_is_now_anothers(night):
    night("Referee, call Ben Benny", *ANNA_WINS, "no", **DUEL)
    night(*ANNA_WINS, "no", **DUEL)
    night("Referee, forget Benny", "yes", players="Cleo,David")
    assert standings() == {"Anna": (2, 2), "Ben": (1, 0)}


@pytest.fixture
def three_nights(night, home):
    for players, began in (
        ("Anna,Ben", "2025-03-01-200000"),
        ("Ben,Cleo", "2025-03-09-013000"),
        ("Cleo,Anna", "2025-04-05-190000"),
    ):
        before = set(home.glob("games/*.jsonl"))
        night(*ANNA_WINS, "no", players=players, rules="lives=1")
        (path,) = set(home.glob("games/*.jsonl")) - before
        path.write_bytes(path.read_bytes().replace(path.name[:17].encode(), began.encode()))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--night", {"Cleo": (1, 1), "Anna": (1, 0)}),
        ("--night 2025-03-01", {"Anna": (1, 1), "Ben": (1, 0)}),
        ("--night 8.3.2025", {"Ben": (1, 1), "Cleo": (1, 0)}),
        ("--since 2025-03-08", {"Ben": (1, 1), "Cleo": (2, 1), "Anna": (1, 0)}),
        ("--since 2025-03-01 --until 2025-03-31", {"Anna": (1, 1), "Ben": (2, 1), "Cleo": (1, 0)}),
    ],
)
def test_the_league_of_one_night_or_a_span(three_nights, flags, expected):
    assert standings(*flags.split()) == expected


def test_a_date_without_a_game_names_those_with_one(three_nights):
    assert "2025-04-05, 2025-03-08, 2025-03-01" in run("league", "--night", "2025-03-02").stdout
    assert "Swap" in fails("league", "--since", "2025-04-01", "--until", "2025-03-01", status=2)
    assert "Friday" in fails("league", "--night", "Friday", status=2)


def test_files_of_version_3_open_whole(night, home):
    folder = Path(__file__).with_name("version-3")
    shutil.copytree(folder / "home", home)
    evening, expected = (
        night("yes", players=""),
        json.loads((folder / "state.json").read_text(encoding="utf-8")),
    )
    assert evening.state["rules"].items() >= expected.pop("rules").items()
    assert {key: evening.state[key] for key in expected} == expected
    assert evening.table.conversation.memory.rule_sets["Friday"].hamburger
    assert standings() == {"Anna": (1, 0), "Ben": (1, 1)}
