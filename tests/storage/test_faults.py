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
from tests.support.program import COMMAND, Running, json_lines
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


@pytest.mark.linux
def test_a_read_only_home_still_offers_its_game(night, home):
    night("43")
    for path in (home, *home.rglob("*")):
        path.chmod(0o555)
    without_privilege = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    _, resumed, moved = json_lines(*GAME, typed="yes\n54\n", command=[*without_privilege, *COMMAND])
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
