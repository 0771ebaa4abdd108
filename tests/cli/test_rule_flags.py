import pytest

from voice_mia.cli.rule_flags import house_rules
from voice_mia.errors import WrongUse
from voice_mia.game.house_rules import HouseRules


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "rules.toml").write_bytes(text.encode(encoding))
        return tmp_path / "rules.toml"

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'lives = 6\nsay-once = "on"\nbully = "off"\nstarter = "lifter-if-right"\n',
        'LIVES = "6"\r\nSay_Once = true\r\nbully = false\r\nstarter = "Lifter_If_Right"',
        "# für uns\n\n[rules]\n lives=6.0 # plenty\nsay once: Yes\nbully = No\nstarter = “lifter if right”\n",
    ],
)
def test_a_file_as_people_write_it(file, text, encoding):
    assert house_rules(None, file(text, encoding), [])[0] == HouseRules(
        lives=6, say_once=True, starter="lifter-if-right"
    )


def test_a_file_that_was_pasted_from_a_chat(file):
    pasted = file('```toml\nlives = ６\nstarter = "winner."\n```\n')
    assert house_rules(None, pasted, [])[0] == HouseRules(lives=6, starter="winner")


def test_a_flag_beats_the_file_and_the_file_beats_the_preset(file):
    rules, implied = house_rules(
        "danish", file("lives = 4\nstarter = winner\nhamburger = on"), ["lives=5", "meier=shown"]
    )
    assert (rules.lives, rules.starter, rules.ddr_meier, implied) == (5, "winner", True, {"hamburger": "off"})


def test_needs_are_switched_on():
    assert house_rules(None, None, ["hamburger=on"])[1] == {"meier": "covered"}


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", ["bee=on", "ddr-meier=on"], "bee=on and ddr-meier=on"),
        ("", ["hamburger=on", "meier=shown"], "hamburger=on and meier=shown"),
        ("bully = meier\nhamburger = on", [], "bully=meier and hamburger=on"),
        ("", ["lives=21"], "from 1 to 20"),
        ("", ["lives"], "KEY=VALUE"),
        ("lives = true", [], "from 1 to 20"),
        ("lives = 3\nLives = 4", [], "both 3 and 4"),
        ("swiming = on", [], "line 1.*Did you mean swimming"),
        ("lives = 3\nwhatever", [], "line 2"),
        ("#" * 70_000, [], "over 64 KB"),
        ("lives = " + "[" * 20_000, [], "from 1 to 20"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_refused(file, text, flags, message):
    with pytest.raises(WrongUse, match=message):
        house_rules(None, file(text), flags)


@pytest.mark.parametrize(
    "text",
    [
        'meier-costs = 3\nspecials = "any-time"\ntime-limit = 45\n'
        'stakes = "Push-ups"\nforfeit = "buys Jörg a #1 beer"',
        "Meier Costs: 3\r\nspecials: Any Time\r\ntime_limit: 45 min\r\nrounds = none\r\n"
        "stakes = Push-ups # ouch\r\nforfeit = „buys Jörg a #1 beer.“",
    ],
)
def test_limits_and_the_tables_own_words_in_a_file(file, text):
    assert house_rules(None, file(text), [])[0] == HouseRules(
        meier_costs=3, specials="any-time", time_limit=45, stakes="Push-ups", forfeit="buys Jörg a #1 beer"
    )


def test_own_words_in_a_flag_stay_as_they_are_but_for_control_characters():
    rules, _ = house_rules(None, None, ["forfeit=<b>a=b</b>\x1b {0}", "stakes=SIPS"])
    assert (rules.forfeit, rules.stakes) == ("<b>a=b</b> {0}", "sips")


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("time-limit=601", "from 1 to 600, or off"),
        ("rounds=0", "from 1 to 200, or off"),
        ("meier-costs=11", "from 1 to 10"),
        ("forfeit=" + "x" * 81, "up to 80 characters"),
        ("stakes=", "up to 24 characters"),
    ],
    ids=lambda value: value[:16],
)
def test_what_is_out_of_range(flag, message):
    with pytest.raises(WrongUse, match=message):
        house_rules(None, None, [flag])
