"""Who gets the page, what it never tells, and that the game never suffers."""

import re
import socket
import sys
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support.program import eventually
from tests.support.talking import Evening
from tests.support.watching import VIEWS, everything, fetch, news
from voice_mia.page import network, rendering, server
from voice_mia.page.page import Page
from voice_mia.terminal.views import View

pytestmark = pytest.mark.linux


def listening(game):
    ports = psutil.Process(game.process.pid).net_connections()
    return [each.laddr.ip for each in ports if each.status == psutil.CONN_LISTEN]


def test_no_port_unless_asked_and_then_for_this_machine_alone(game):
    plain, own, shared = (
        game(page=False),
        game(players="Dora,Emil"),
        game("--share", players="Fritz,Greta", page=False),
    )
    assert (plain.link, listening(plain)) == (None, [])
    assert listening(own) == ["127.0.0.1"] and "<figure" not in fetch(own.link).read().decode()
    own.complains(own.link)
    assert own.say("43") and "page" not in own.last
    assert (listening(shared), urlsplit(shared.link).hostname) == (["0.0.0.0"], network.local_address())
    assert "A QR code for this page" in fetch(shared.link).read().decode()
    shared.complains("▄▄▄▄▄")


@pytest.mark.parametrize(
    ("address", "local"), [("192.168.1.7", True), ("127.0.0.1", True), ("8.8.8.8", False), (None, False)]
)
def test_the_internet_is_not_the_local_network(address, local):
    assert network.is_local(address) == local


def test_nothing_is_served_without_the_secret(game):
    link = game().link
    site, secret = re.fullmatch(r"(http://[^/]+)/([\w-]{22,})/", link).groups()
    assert secret not in game(players="Dora,Emil").link
    for start in (
        "",
        "/",
        f"/{secret[:-1]}/",
        f"/{secret}x/",
        f"/{secret.swapcase()}/",
        "/%C3%A4/",
        f"/x/../{secret[:5]}/",
    ):
        for path in ("", "page.css", "page.js", "night", "events/table")[: 5 if start else 1]:
            answer = fetch(site + start + path)
            assert (answer.status, answer.read()) == (404, b"404: Not Found")
    for path in ("../server.py", "..%2Fserver.py", "shell", "events/parts", "static/page.css"):
        assert fetch(link + path).status == 404
    assert fetch(link.removesuffix("/")).url == link


def test_it_takes_no_orders_and_loads_from_nowhere_else(game):
    link = game().link
    assert {
        fetch(link + path, way).status for way in ("POST", "PUT", "DELETE") for path in ("", "events/table")
    } == {405}
    for path in ("", "page.js", "events/table", "nothing"):
        with fetch(link + path) as answer:
            policy = answer.headers["Content-Security-Policy"]
            assert policy.startswith("default-src 'none';") and set(
                re.findall(r" (\S+?)(?:;|$)", policy)
            ) == {"'none'", "'self'"}
            assert (answer.headers["Referrer-Policy"], answer.headers["Cache-Control"]) == (
                "no-referrer",
                "no-store",
            )


def test_it_never_shows_talk_even_where_the_referee_reads_it_back(game):
    table = game(rules="meier-makes-rule=on")
    table.say("43", "my secret is rhubarb", "Meier", "it's true")
    assert "rhubarb" in table.say("Ben got fired for stealing rhubarb")
    shown = everything(table.link)
    assert "rhubarb" not in shown.lower() and "Is this the table rule: …?" in shown
    table.say("yes")
    assert "stealing rhubarb" in everything(table.link)


def test_it_is_the_same_whatever_a_computer_has_rolled(game):
    shown = {}
    for seed in range(12):
        evening = Evening("Robo,Anna", computers=("Robo",), seed=seed)
        scene = server.Scene("en").after(evening.last, 0)
        views = [rendering.Rendering(scene, None, None).parts(view, "") for view in VIEWS]
        (roll,) = (move.dice for move in evening.table.conversation.history.moves if hasattr(move, "dice"))
        shown.setdefault(evening.state["claim"], {})[roll] = views
    bluffs = [list(by_roll.values()) for by_roll in shown.values() if len(by_roll) > 1]
    assert bluffs and all(views == some[0] for some in bluffs for views in some)


@pytest.mark.parametrize(
    ("players", "flags"), [("Anna,Ben,Cleo", ()), ("Anna,Robo", ("--computer", "Robo", "--seed", 0))]
)
def test_a_claim_that_is_said_once_is_not_shown_until_the_lift(game, players, flags):
    table = game(*flags, players=players, rules="say-once=on")
    table.say("43")
    claim = table.last["state"]["claim"]
    words = Evening().say(str(claim)).split(".")[0].lower()

    def tells():
        pages = (fetch(table.link + view).read().decode() for view in ("table", "night"))
        shown = " ".join(page.partition("<main")[2] for page in pages).lower()
        return words in shown or f">{claim}<" in shown or ">43<" in shown or "#die-" in shown

    assert not tells()
    table.say("liar")
    assert tells()


def test_an_erased_player_is_gone_from_it_at_once(game):
    table = game(players="Anna,Xaver,Cleo")
    table.say("43", "liar", "41", "Referee, forget Xaver", "yes", "whose turn is it")
    shown = everything(table.link)
    assert "Xaver" not in shown and not re.search(r"\?\d{3}", shown) and "Somebody" in shown


def test_viewers_past_the_limit_are_refused_until_one_leaves(game):
    table = game()
    with ExitStack() as stack:
        streams = [
            stack.enter_context(fetch(f"{table.link}events/table")) for _ in range(server.MOST_VIEWERS)
        ]
        assert {(each.status, news(each)["words"]) for each in streams} == {(200, "Anna starts.")}
        assert fetch(f"{table.link}events/table").status == 503
        table.say("43")
        assert {news(each)["words"] for each in streams} == {"Forty-three. Ben."}
        streams[0].close()
        eventually(lambda: fetch(f"{table.link}events/table", "HEAD").status == 200)


def test_connections_that_say_nothing_or_nonsense_crowd_nobody_out(game):
    table = game()
    process, address = psutil.Process(table.process.pid), ("127.0.0.1", urlsplit(table.link).port)
    with fetch(f"{table.link}events/table") as stream, ExitStack() as stack:
        news(stream)
        for n in range(3 * server.MOST_CONNECTIONS):
            stack.enter_context(socket.create_connection(address)).send(
                b"\x16\x03 nonsense\r\n\r\n" * (n % 9 == 0)
            )
        assert fetch(table.link).status == 200
        eventually(lambda: process.num_fds() < server.MOST_CONNECTIONS + 30)
        table.say("43")
        assert news(stream)["words"] == "Forty-three. Ben."
    assert len(table.errors) == 1


@pytest.fixture
def watched():
    """In this process, for faults that can't be brought about from outside."""
    notices, view, evening = [], View(), Evening(rules="ending=never")
    view.notice = notices.append
    with closing(Page(view, "en", False, 0)) as page:
        evening.host.watched_by(page)
        yield evening, page, notices


def test_a_viewer_that_stalls_is_dropped(watched, monkeypatch):
    monkeypatch.setattr(server, "PATIENCE", 0.2)
    evening, page, _ = watched
    evening.say(*["43", "liar", "41"] * 100, "Referee, show the scoreboard")
    link = urlsplit(page.link)
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", link.port))
        stalled.send(f"GET {link.path}events/night HTTP/1.1\r\nHost: here\r\n\r\n".encode())
        page.wait_for_a_viewer()
        eventually(lambda: evening.say("whose turn is it") and not page._server._viewers)
    assert fetch(page.link).status == 200


def test_a_fault_in_the_page_is_told_once_and_the_game_goes_on(watched, monkeypatch):
    evening, page, notices = watched
    evening.say("Referee, show the scoreboard")
    with monkeypatch.context() as patch:
        patch.setattr(rendering, "board", lambda *_: 1 / 0)
        assert [fetch(page.link + path).status for path in ("", "events/table", "night")] == [500, 500, 200]
        assert evening.say("43") == "Forty-three. Ben."
    assert len(notices) == 1 and "ZeroDivisionError" in notices[0]
    assert fetch(page.link).status == 200


def test_a_page_that_cannot_start_is_said_aloud(watched, monkeypatch):
    evening, _, notices = watched
    monkeypatch.setitem(sys.modules, "voice_mia.page.server", None)
    evening.talk("""
        Referee, show the scoreboard => I can't show the scoreboard. We can play without it.
        43 => Forty-three. Ben.
    """)
    assert "can't be served" in notices[0]


def test_a_port_that_is_taken_is_passed_over(game):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        table = game("--page-port", port := taken.getsockname()[1])
        table.complains(f"Port {port} is taken")
        assert urlsplit(table.link).port != port and fetch(table.link).status == 200


@pytest.mark.parametrize(
    ("language", "words"), [("en", "Referee, show the scoreboard"), ("de", "Schiri, zeig die Anzeigetafel")]
)
def test_asking_for_it_starts_it_for_this_machine_and_opens_the_browser(game, tmp_path, language, words):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho noise; echo "$1" > {opened}.part; mv {opened}.part {opened}\n')
    browser.chmod(0o755)
    table = game("--lang", language, page=False, env={"BROWSER": str(browser)})
    assert "Browser" in table.say("43", words).title()
    link = table.last["page"]
    eventually(opened.exists)
    assert (opened.read_text().strip(), listening(table)) == (link, ["127.0.0.1"])
    assert ">43<" in fetch(link).read().decode()
    table.say(words)
    assert (table.last["page"], listening(table)) == (link, ["127.0.0.1"])
