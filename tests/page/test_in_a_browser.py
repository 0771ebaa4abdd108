"""The page in Chromium, while the real program plays."""

import re
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.program import Running, run
from tests.support.watching import PHONE, TV, Relay

pytestmark = pytest.mark.linux
SIZES = pytest.mark.parametrize("size", [TV, PHONE], ids=["tv", "phone"])
CROWD = (
    "Anna,Ben,Cleo,David,Emil,Fritz,Greta,Hanna,Ida,Jonas,Konstantin-Maximilian II,Lena,Moritz,Nora,Otto,"
    "Paula,Quentin,Rosa,Sven,Wilhelmina"
)
MANY_RULES = "bee=on social=on riedo=on dropped-die=on doubter=anyone hand-back=on swimming=on rounds=99"
# Whatever sticks out of the screen or of the box that should hold it, and boxes that overlap.
MISFITS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const box = (each) => each.getBoundingClientRect(), name = (each) => each.textContent.trim().slice(0, 30);
  const within = (a, b) => a.left > b.left - 2 && a.right < b.right + 2 && a.top > b.top - 2 && a.bottom < b.bottom + 2;
  const apart = (a, b) => a.right < b.left + 1 || b.right < a.left + 1 || a.bottom < b.top + 1 || b.bottom < a.top + 1;
  const root = document.documentElement, found = root.scrollWidth > innerWidth ? ["too wide"] : [];
  const glance = ["table", "rules"].includes(document.body.dataset.view) && innerWidth > 800;
  if (glance && root.scrollHeight > innerHeight) found.push("too high");
  for (const holder of all(".middle, .seat, .card, .ranking li, nav a, main"))
    for (const each of holder.querySelectorAll(".name, .roll, .pays, .turn, .holdings, .dice, .called, li, td, .code"))
      if (each.checkVisibility() && !within(box(each), box(holder))) found.push(`outside: ${name(each)}`);
  for (const group of [".seat, .middle, .in-force, .code", ".middle > *", ".lift .roll", "nav a, .brand, header .round, #clock"])
    all(group).forEach((one, n, boxes) => boxes.slice(n + 1).forEach((other) =>
      apart(box(one), box(other)) || found.push(`overlap: ${name(one)} and ${name(other)}`)));
  return found;
}"""
WORDS = {
    "en": ("liar", "I give up", "A lie! Anna pays one life.", "The winner", "Rematch?", "Night", "Ben won"),
    "de": (
        "Lügner",
        "ich geb auf",
        "Gelogen! Anna zahlt ein Leben.",
        "Gewonnen hat",
        "Revanche?",
        "Abend",
        "Ben hat gewonnen",
    ),
}


def dice_of(value):
    return [each.get_attribute("href")[-1] for each in value.locator("use").all()]


def showing(page, game):
    """Once the referee's last words have come."""
    expect(page.locator(".captions")).to_contain_text(re.split(r"(?<=[.!?]) ", game.last["said"])[-1])


@SIZES
@pytest.mark.parametrize("language", WORDS)
def test_a_game_from_start_to_end(browse, game, size, language):
    liar, give_up, verdict, winner, rematch, night, won = WORDS[language]
    table = game("--lang", language, players="", rules="lives=1")
    page = browse(table.link, size)
    expect(page.locator("html")).to_have_attribute("lang", language)
    expect(page.get_by_role("status")).to_have_text(table.last["said"])
    table.say("Anna, Ben, Cleo")
    expect(page.locator(".seat .name")).to_have_text(["Anna", "Ben", "Cleo"])
    table.say(*(("yes", "start") if language == "en" else ("ja", "los")), "54")
    expect(page.locator(".to-beat b")).to_have_text("54")
    assert dice_of(page.locator(".to-beat")) == ["5", "4"]
    expect(page.locator(".seat[aria-current] .name")).to_have_text("Ben")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Ben")
    table.say(liar)
    expect(page.locator(".lift .cup")).to_be_visible()
    table.say("41")
    expect(page.locator(".pays")).to_contain_text(verdict)
    expect(page.locator(".verdict b")).to_have_text(["54", "41"])
    expect(page.locator(".seat.idle .name")).to_have_text("Anna")
    assert page.evaluate(MISFITS) == []
    table.say("43")
    expect(page.locator(".verdict")).to_have_count(0)
    table.say(give_up)
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{winner} Ben")
    expect(page.locator("#question")).to_have_text(rematch)
    assert page.evaluate(MISFITS) == []

    page.get_by_role("link", name=night).click()
    expect(page.locator(".badge")).to_have_text(won)
    expect(page.locator(".claims")).to_have_text(["Ben 43", "Anna 54"])
    levels = [each.get_attribute("aria-label") for each in page.locator(".curve [role=img]").all()]
    assert levels == ["1, 0, 0", "1, 1, 1", "1, 1, 0"]
    expect(page.locator(".recap li")).to_have_count(3)
    page.locator("nav [href=league]").click()
    expect(page.locator(".standings tbody a")).to_have_text(["Ben", "Anna", "Cleo"])
    page.get_by_role("link", name="Ben", exact=True).click()
    expect(page.locator(".tiles dd")).to_have_text(["1", "1", "0", "1", "0"])


@pytest.mark.parametrize(
    "size", [TV, {"width": 1280, "height": 720}, {"width": 1024, "height": 768}, PHONE], ids=str
)
@pytest.mark.parametrize(
    ("players", "rules", "language"),
    [
        ("Anna,Konstantin-Maximilian II", "lives=6 time-limit=600", "de"),
        ("Anna,Ben,Wilhelmina,David,Emil,Fritz", "bee=on lives=6", "en"),
        (CROWD, f"{MANY_RULES} lives=20", "de"),
    ],
    ids=["two", "six", "twenty"],
)
def test_everything_fits(browse, game, size, players, rules, language):
    table, liar = game("--share", "--lang", language, players=players, rules=rules), WORDS[language][0]
    page = browse(table.link, size)
    for words in (["66"], [liar], ["55"], ["31"], ["31"] if "bee" in rules else ["41"]):
        table.say(*words)
        showing(page, table)
        assert (words, page.evaluate(MISFITS)) == (words, [])
    for view in ("night", "league", "player?name=Anna", "rules"):
        page.goto(table.link + view)
        assert (view, page.evaluate(MISFITS)) == (view, [])


@SIZES
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_contrast_and_what_a_screen_reader_needs(browse, game, size, scheme):
    table = game("--share", players="Anna,Ben,Cleo,David", rules="time-limit=4")
    table.say("Referee, David sits out", "43", "liar", "41", "Referee, quit")
    page = browse(table.link, size, color_scheme=scheme)
    expect(page.get_by_role("timer")).to_be_visible()
    heard = page.locator("main").aria_snapshot()
    assert all(words in heard for words in ("Opening Ben", "Anna has two lives", "sits out", "Clockwise"))
    for view in ("", "night", "league", "player?name=Anna", "rules"):
        page.goto(table.link + view)
        assert Axe().run(page).generate_snapshot() == ""


def test_the_seats_go_round_clockwise_and_the_direction_is_shown(browse, game):
    table = game(players="Anna,Ben,Cleo,David", rules="reverse-on-double=on")
    page = browse(table.link)
    top, right, bottom, left = (each.bounding_box() for each in page.locator(".seat").all())
    assert top["y"] < right["y"] < bottom["y"] and left["x"] < top["x"] < right["x"]
    table.say("43", "liar", "33")
    expect(page.locator(".direction")).to_have_text("Anticlockwise")


def test_it_follows_the_tables_language_and_rules(browse, game):
    table = game()
    page = browse(table.link + "rules")
    expect(page.locator(".ranking b").last).to_have_text("21")
    table.say("Referee, we play with Hamburger", "Referee, speak German")
    expect(page.locator(".ranking li").last).to_have_text("42Hamburger")
    expect(page.get_by_role("link", name="Liga")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "de")


def test_the_time_left_runs_but_not_in_a_pause(browse, game):
    table = game(rules="time-limit=30")
    page = browse(table.link)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"2\d:\d\d"))
    table.say("Referee, pause")
    showing(page, table)
    stopped = page.get_by_role("timer").text_content()
    page.wait_for_timeout(1500)
    assert page.get_by_role("timer").text_content() == stopped


@pytest.mark.parametrize("fault", ["cut", "silent"])
def test_it_says_when_the_connection_drops_and_catches_up(browse, game, fault):
    table = game()
    with closing(Relay(table.link)) as network:
        page = browse(network.link, PHONE)
        table.say("43")
        expect(page.locator(".to-beat b")).to_have_text("43")
        network.fault = fault
        table.say("65")
        expect(page.get_by_role("alert")).to_contain_text("The connection is lost.")
        expect(page.locator(".to-beat b")).to_have_text("43")
        network.fault = None
        expect(page.locator(".to-beat b")).to_have_text("65")
        expect(page.get_by_role("alert")).to_have_count(1)
        expect(page.locator("#notice")).to_be_empty()


def test_it_says_when_the_night_is_over_or_its_link_has_expired(browse, game):
    table, killed = game(), game(players="Dora,Emil")
    with closing(Relay(killed.link)) as network:
        page, orphan = browse(table.link), browse(network.link)
        table.say("43")
        showing(page, table)
        table.say("Referee, quit", "yes")
        expect(page.get_by_role("alert")).to_contain_text("The referee has left.")
        expect(page.locator("#words")).to_have_text("Good night!")
        assert table.wait() == 0
        network.target = int(re.search(r":(\d+)/", game().link)[1])
        killed.process.kill()
        expect(orphan.get_by_role("alert")).to_contain_text("This link is from an earlier start.")


def test_players_words_stay_text(browse, game):
    name, forfeit, rule = "<b>Ben</b>", "<img src=x onerror=alert(1)> {0}", "no <i>{{ 7 }}</i> & co"
    table = game(
        f"--rule=forfeit={forfeit}",
        players=f"{name},A'\"?#%l",
        rules="meier-makes-rule=on stakes=<u>hugs</u>",
    )
    page = browse(table.link)
    table.say("Meier", "it's true", f"the new rule is {rule}", "43", "liar", "43")
    showing(page, table)
    expect(page.locator(".seat .name").first).to_have_text(name)
    expect(page.locator(".pays")).to_have_text(f"True! {name} pays one <u>hugs</u>.")
    expect(page.locator(".in-force")).to_contain_text(forfeit)
    expect(page.locator(".in-force")).to_contain_text(rule)
    for view in ("table", "night", "rules", "league"):
        page.goto(table.link + view)
        assert page.locator("img, i, u").count() == page.locator("b", has_text="Ben").count() == 0
    for link in ("A'\"?#%l", name):
        page.goto(table.link + "league")
        page.get_by_role("link", name=link).click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(link)


def test_the_league_with_no_game_running(browse):
    for players in ("Anna,Ben", "Anna,Cleo"):
        run("--text", "--players", players, "--rule", "lives=1", typed="43\nI give up\nno\n")
    with Running("league", "--page", "--json", "--page-port", 0, "--lang", "de") as league:
        page = browse(league.next()["page"], PHONE)
        expect(page.locator(".standings tbody a")).to_have_text(["Anna", "Ben", "Cleo"])
        expect(page.locator(".nights .badge")).to_have_text("Anna · 2 Siege")
        assert run("forget", "--yes", "Ben").returncode == 0
        expect(page.locator(".standings tbody a")).to_have_text(["Anna", "Cleo"])
        page.get_by_role("link", name="Tisch").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Gerade läuft kein Spiel")


def test_a_newcomer_watches_the_demo(browse, whisper, tmp_path):
    flags = "--page --page-port 0 --engine whisper --players Anna,Ben --lives 1 --seed 3".split()
    with Running("demo", *flags, "--out", tmp_path / "game.wav") as demo:
        demo.complains("The page is at")
        page = browse(re.search(r"http://\S+", "".join(demo.errors))[0])
        expect(page.locator(".to-beat b")).to_be_visible()
        assert demo.process.wait(300) == 0
        expect(page.get_by_role("heading", level=1)).to_contain_text("The winner")
