"""Clocks, disks and folders that go wrong."""

import json
import os
import shutil
import signal
import sys
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from tests.storage.test_saving import GAME, saved
from tests.support.program import COMMAND, Running, json_lines, run
from tests.support.talking import Evening
from voice_mia.storage import files
from voice_mia.storage.keeper import Keeper


@pytest.mark.parametrize(
    "older", [["31", "I give up", "31", "I give up"], ["65"]], ids=["over", "unfinished"]
)
def test_the_game_played_last_is_offered_whatever_the_clock_says(night, home, older):
    night(*older, rules="lives=1")
    (path,) = saved(home)
    path = path.rename(path.with_name("2099-01-01-000000-abcdef.jsonl"))
    os.utime(path, (4e9, 4e9))
    json_lines(*GAME, "--new", typed="43\n")
    assert night("yes").state["claim"] == 43


def test_a_resumed_game_is_the_one_played_last(night):
    night("43")
    night("54", players="Xaver,Yolanda")
    night("yes", "61")
    assert night("yes", players="").state["claim"] == 61


@pytest.mark.linux
@pytest.mark.parametrize("then", ["61", "nice weather", "Referee, quit", signal.SIGINT])
def test_a_full_disk_is_announced_and_nothing_is_lost(night, home, then):
    with Running(*GAME, "--json") as program:

        def say(text):
            program.type(text)
            return program.next()["said"]

        def limit(size):
            psutil.Process(program.process.pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

        program.next()
        say("32")
        limit(saved(home)[0].stat().st_size + 10)
        assert say("43").startswith("I can't save: the disk is full")
        assert say("54") == "Fifty-four. Anna."
        limit(psutil.RLIM_INFINITY)
        if then is signal.SIGINT:
            program.process.send_signal(then)
            assert program.wait() == 0
        else:
            assert say(then).startswith("Saving works again.")
    assert night("yes", *["undo"] * (then == "61")).state["claim"] == 54


def unprivileged():
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0) + COMMAND


@pytest.mark.linux
@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("Referee, save these rules as Friday", "Saved as"),
        ("let's take turns to start", "You'll take turns to start."),
        ("Referee, reset the league\nyes", "The league starts afresh."),
        ("Referee, forget Ben\nyes", "is erased"),
    ],
)
def test_nothing_is_called_saved_in_a_read_only_home(night, home, words, claim):
    night("43", "I give up")
    for path in (home, *home.rglob("*")):
        path.chmod(0o555)
    for line in json_lines(*GAME, "--new", typed=f"{words}\nsay that again\n", command=unprivileged())[-2:]:
        assert "couldn't" in line["said"]
        assert claim not in line["said"]


@pytest.mark.linux
@pytest.mark.parametrize("folder", [True, False])
def test_games_that_cannot_be_opened_are_named_with_the_cause(night, home, folder):
    night("43", "I give up")
    closed = home / "games" if folder else saved(home)[0]
    closed.chmod(0)
    done = run("league", command=unprivileged())
    assert (done.returncode, done.stdout) == (1, "")
    assert closed.name in done.stderr
    assert "permissions" in done.stderr
    assert "open" in json_lines(*GAME, command=unprivileged())[0]["said"]
    closed.chmod(0o700)
    assert json_lines("league")[0]["name"] == "Ben"


@pytest.mark.linux
def test_a_read_only_home_still_offers_its_game(night, home):
    night("43")
    for path in (home, *home.rglob("*")):
        path.chmod(0o555)
    _, resumed, moved = json_lines(*GAME, typed="yes\n54\n", command=unprivileged())
    assert (resumed["state"]["claim"], moved["state"]["claim"]) == (43, 54)
    assert "I can't save" in resumed["said"] + moved["said"]


@pytest.mark.linux
def test_strange_entries_hide_no_game(night, home):
    night("43")
    (home / "games/gone.jsonl").symlink_to("nowhere")
    (home / "games/folder.jsonl").mkdir()
    os.mkfifo(home / "games/pipe.jsonl")
    (home / "order.json").write_text("[")
    assert night("yes").state["claim"] == 43


@pytest.mark.linux  # Windows doesn't let go of a folder with a lock in it
def test_the_folder_is_deleted_in_mid_game(night, home):
    with closing(Keeper(home)) as keeper:
        evening = Evening(keeper=keeper)
        evening.say("43")
        shutil.rmtree(home)
        assert evening.say("54") == "Fifty-four. Cleo."
        assert night().opening == "Anna starts."  # it is locked again
    assert night("yes", "undo").state["claim"] == 43


@pytest.mark.parametrize(
    ("players", "reason"),
    [(["", "Ben"], "a name is empty"), (["Ben", "Anna", "ben"], "there twice"), (["Ben"], "too few")],
)
def test_a_last_table_that_cannot_play_is_not_offered(night, home, players, reason):
    night("Referee, save these rules as Friday")
    settings = json.loads((home / "settings.json").read_text())
    settings["last_table"]["players"] = players
    (home / "settings.json").write_text(json.dumps(settings))
    evening = night("same as last time", players="")
    assert evening.opening.startswith("I can't offer the last table")
    assert reason in evening.opening
    assert (evening.state["phase"], evening.state["lives"]) == ("setup", {})
    assert "Friday" in evening.table.conversation.memory.rule_sets


def test_on_macos_the_drive_is_told_to_empty_its_cache(night, monkeypatch):
    flushed = []
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    stand_in = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, command: flushed.append(command))
    monkeypatch.setitem(sys.modules, "fcntl", stand_in)
    night("43")
    before = len(flushed)
    night("yes", "54", "61", "65")
    assert (set(flushed), len(flushed) >= before + 3) == ({51}, True)


def test_one_bad_rule_set_costs_no_other_and_returns_when_it_is_mended(night, home):
    night("Referee, save these rules as Friday", "Referee, save these rules as Monday")
    settings = json.loads(whole := (home / "settings.json").read_text())
    settings["rule_sets"]["Friday"]["lives"] = "many"
    (home / "settings.json").write_text(json.dumps(settings))
    evening = night("43")
    assert "settings.json.damaged" in evening.opening
    assert list(evening.table.conversation.memory.rule_sets) == ["Monday"]
    (home / "settings.json.damaged").write_text(whole)
    assert set(night().table.conversation.memory.rule_sets) == {"Friday", "Monday"}


def test_a_game_with_a_damaged_claim_goes_on_from_before_it(night, home):
    night("43", "I give up", "54", "61", "62")
    (path,) = saved(home)
    path.write_bytes(bad := path.read_bytes().replace(b'"value": 61', b'"value": 63'))
    evening = night("yes", "65", "I give up")
    assert f"damaged, and only its intact part counts: {path.name}" in evening.opening
    assert (evening.lives, path.read_bytes()) == ([2, 2, 3], bad)
    assert {row["name"]: row["paid"] for row in json_lines("league")} == {"Ben": 1, "Anna": 1}
    again = night("yes")
    assert (again.state, "damaged" in again.opening) == (evening.state, False)
