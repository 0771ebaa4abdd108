import json
import shutil
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from tests.support.program import Running, json_lines
from tests.support.talking import Evening
from voice_mia.game.house_rules import HouseRules
from voice_mia.storage import records
from voice_mia.storage.keeper import Keeper

GAME = ("play", "--text", "--players", "Anna,Ben,Cleo")
RELEASED = Path(__file__).parent / "version-1"


def saved(home):
    return sorted((home / "games").glob("*.jsonl*"))


def test_fifty_kills_lose_no_announced_move(tmp_path):
    calls = ["31", "43", "54", "62", "double three", "liar", "it's true", "41", "undo", "no, 65", "I give up"]
    for seed in range(50):
        random, home = Random(seed), tmp_path / str(seed)
        script = ["32", *random.choices(calls, k=40)]
        mirror = Evening(rules="lives=20")
        states = [(mirror.say(call), mirror.state)[1] for call in script]
        with Running(*GAME, "--json", "--rule", "lives=20", env={"VOICE_MIA_HOME": str(home)}) as program:
            announced = [program.next()]
            program.type("\n".join(script))
            announced += [program.next() for _ in range(random.randint(2, 35))]
            time.sleep(random.random() / 500)
        announced += program.rest()
        with closing(Keeper(home)) as keeper:
            resumed = Evening(keeper=keeper)
            offered = resumed.last.said.endswith("Resume it?")
            resumed.say("yes")
        # The kill may fall between saving a move and announcing it.
        possible = states[len(announced) - 2 : len(announced)]
        if offered:
            assert resumed.state in possible
        else:
            assert any(state["claim"] is None and not any(state["paid"].values()) for state in possible)


def test_the_same_command_offers_to_resume():
    before = json_lines(*GAME, typed="54\nliar\n41\nReferee, David joins\n43\n")[-1]
    offer, again, resumed, undone = json_lines(*GAME, "--lang", "de", typed="61\nja\nrückgängig\n")
    assert (offer["state"]["phase"], again["state"]) == ("setup", offer["state"])
    assert again["said"] == "Soll das Spiel von Anna, Ben, Cleo und David weitergehen?"
    assert resumed["state"] == before["state"]
    assert undone["state"]["claim"] is None
    assert json_lines(*GAME, "--new")[0]["said"] == "Anna starts."


def test_what_is_offered(night):
    night("54")
    assert night(players="Xaver,Yolanda").opening == "Xaver starts."
    assert night(players="").opening.endswith("Anna, Ben and Cleo. Resume it?")
    assert night("no", "31", "I give up", "31", "I give up", rules="lives=1").state["winner"] == "Cleo"
    assert night().opening == "Anna starts."


@pytest.mark.parametrize("tail", [b'{"edits": [[{"mo', b"\0\0\0\0", b"\0\0\0\n"])
def test_a_torn_last_record_is_dropped(night, home, tail):
    night("43", "54")
    with saved(home)[0].open("ab") as file:
        file.write(tail)
    assert night("yes", "61").state["claimant"] == "Cleo"
    assert night("yes").state["claim"] == 61


@pytest.mark.parametrize("content", ["{", "[]", '{"format": "voice-mia settings", "version": 9}'])
def test_bad_settings_are_kept_aside_too(night, home, content):
    home.mkdir()
    (home / "settings.json").write_text(content)
    assert "kept it aside as settings.json." in night().opening
    assert [path.read_text() for path in home.glob("settings.json.*")] == [content]


def test_two_instances_never_share_a_file(night, home):
    with Running(*GAME, "--json") as first:
        first.type("43")
        first.next(), first.next()
        assert night("54").opening == "Anna starts."
    assert len(saved(home)) == 2


def test_talk_is_not_stored_and_names_are_no_paths(night, home):
    night(
        "43",
        "my secret is rhubarb",
        "Referee, save these rules as ../../rhubarb/../x",
        "54",
        players="../Anna,B/en",
    )
    assert "rhubarb" not in saved(home)[0].read_text()
    assert {path.suffix for path in home.parent.rglob("*") if path.is_file()} <= {".json", ".jsonl", ".lock"}


def test_files_of_version_1_open_whole(night, home):
    """They hold every kind of move. Never change them: add a folder for each new version."""
    shutil.copytree(RELEASED / "home", home)
    evening = night("yes", players="")
    released = json.loads((RELEASED / "state.json").read_text(encoding="utf-8"))
    since = {"computers": [], "round": 7, "last_round": False, "terms": {}}
    assert evening.state == released | since | {"rules": HouseRules().settings() | released["rules"]}
    assert evening.table.conversation.memory.rule_sets["Friday"].hamburger


def test_a_game_of_version_1_goes_on_in_todays_format(night, home):
    shutil.copytree(RELEASED / "home", home)
    (path,) = saved(home)
    moves = [records.decode(line).edits for line in path.read_bytes().splitlines()[1:]]
    state = night("yes", "Referee, play with us", "Referee, pause", players="").state
    header, *lines = path.read_bytes().splitlines()
    assert json.loads(header)["version"] == 4
    assert [records.decode(line).edits for line in lines[: len(moves)]] == moves
    assert night("yes", players="").state == state


def test_files_of_version_2_open_whole(night, home):
    shutil.copytree(RELEASED.with_name("version-2") / "home", home)
    evening = night("ja", players="")
    expected = json.loads((RELEASED.with_name("version-2") / "state.json").read_text(encoding="utf-8"))
    assert {key: evening.state[key] for key in expected} == expected
    conversation = evening.table.conversation
    assert (conversation.manner.language, conversation.secret, conversation.memory.take_turns) == (
        "de",
        5,
        True,
    )
    assert (conversation.state.best_of, conversation.state.strength) == (3, "easy")
    assert conversation.memory.last_table.computers == ("Robo",)


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        (["Ben got fired last week"], False),
        (["Ben got fired last week", "no"], False),
        (["Ben got fired last week", "undo"], False),
        (["Ben got fired last week", "43"], False),
        (["Ben got fired last week", "yes"], True),
        (["Ben got fired last week", "yes", "43", "undo", "undo"], False),
        (["the new rule is whoever got fired drinks", "no"], False),
    ],
)
def test_a_table_rule_is_stored_only_while_the_table_stands_by_it(night, home, words, kept):
    evening = night("Meier", "it's true", *words, rules="meier-makes-rule=on")
    assert ("fired" in saved(home)[0].read_text(), bool(evening.state["table_rule"])) == (kept, kept)
    assert evening.lives == [3, 2, 3]
    assert night("yes").state == evening.state


def test_two_instances_lose_none_of_each_others_settings(night, home):
    night("Referee, save these rules as Friday")
    with closing(Keeper(home)) as one, closing(Keeper(home)) as other:
        here, there = Evening(keeper=one, rules="lives=5"), Evening("Dora,Emil", keeper=other)
        here.say("Referee, save these rules as Friday", "yes", "Referee, save these rules as Sunday")
        here.say("let's take turns to start")
        there.say("Referee, we play with six lives", "Referee, save these rules as Monday")
        there.talk("Referee, save these rules as Sunday => There are rules called Sunday already. ...")
    memory = night(players="").table.conversation.memory
    assert {name: rules.lives for name, rules in memory.rule_sets.items()} == {
        "Friday": 5,
        "Sunday": 5,
        "Monday": 6,
    }
    assert (memory.take_turns, memory.last_table.players) == (True, ("Dora", "Emil"))


def test_a_game_that_is_reopened_goes_on(night):
    table = {"players": "Anna,Robo", "computers": ("Robo",), "rules": "lives=1", "seed": 1}
    evening = night("Referee, Anna loses a life", "no", "Referee, give Anna a life back", "53", **table)
    assert evening.state["turn"] == "Anna"
    assert night(**table).opening.endswith("Resume it?")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["Referee, David joins after Anna"], "Anna, David, Ben and Cleo."),
        (["Referee, Anna leaves", "Referee, David joins"], "Anna, Ben, Cleo and David."),
        (["Referee, Ben leaves"], "Anna, Ben and Cleo."),
    ],
)
def test_the_last_table_has_the_latecomers(night, words, expected):
    night(*words)
    assert night("no", "same as last time", players="").last.said.startswith(expected)
