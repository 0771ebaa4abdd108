from contextlib import closing

import pytest

from tests.support.talking import Evening
from voice_mia.game.house_rules import HouseRules
from voice_mia.messages.inputs import Hypothesis, Utterance
from voice_mia.storage.keeper import Keeper
from voice_mia.table import Table


def test_names_in_one_breath_and_two_rules():
    evening = Evening("")
    assert (evening.last.said, evening.state["phase"], evening.state["turn"]) == (
        "Who's playing?",
        "setup",
        None,
    )
    evening.talk("""
        Anna, Ben and Cleo => Three players: Anna, Ben and Cleo. Is that everyone?
        yes => Any house rules?
        six lives and Hamburger => Six lives, and Hamburger. That also means: Meier ... Shall we start?
        no => Which rules would you like?
        no Hamburger => No Hamburger. Shall we start?
        yes => Anna starts.
    """)
    assert evening.lives == [6, 6, 6]


def test_one_at_a_time_with_mending():
    Evening("").talk("""
        Anna => Anna. Who else?
        that's all => It takes at least two players. You can also say: play with me. Anna. Who else?
        and Bern => Two players: Anna and Bern. Is that everyone?
        no, Ben => Two players: Anna and Ben. ...
        add Cleo and David => Four players: Anna, Ben, Cleo and David. ...
        change Cleo to Chloe => ... Anna, Ben, Chloe and David. ...
        David isn't playing => Three players: Anna, Ben and Chloe. ...
        Ben => I have Ben already. A second one needs a nickname. ...
        big Ben => Four players: Anna, Ben, Chloe and Big Ben. ...
        that's everyone => Any house rules?
        no => Anna starts.
    """)


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("anna ben cleo", "Anna,Ben,Cleo"),
        ("uh, we're Anna, Ben and, um, Cleo", "Anna,Ben,Cleo"),
        ("I'm Anna and this is Ben", "Anna,Ben"),
        ("Mia, Max and Will are playing", "Mia,Max,Will"),
        ("Mary Jane, Jean-Luc and Zoë", "Mary Jane,Jean-Luc,Zoë"),
        ("who wants another beer", ""),
        ("sixty-four", ""),
    ],
)
def test_lists_of_names(said, names):
    evening = Evening("")
    evening.say(said)
    assert ",".join(evening.state["lives"]) == names


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", "Hi, we're Priya, Tom and Will"),
        ("en", "Hello referee, it's Priya, Tom and Will"),
        ("en", "Good evening! Tonight we have Priya, Tom and Will"),
        ("en", "There are three of us: Priya, Tom and Will"),
        ("en", "I'm Priya, and these are Tom and Will"),
        ("en", "First Priya, then Tom, and finally Will"),
        ("en", "Priya, Tom and Will play"),
        ("en", "Priya, Tom and Will will play"),
        ("en", "Just Priya, Tom and Will, that's all"),
        ("de", "Hallo, wir heißen Priya, Tom und Will"),
        ("de", "Guten Abend, wir sind zu dritt: Priya, Tom und Will"),
        ("de", "Erst Priya, dann Tom, dann Will, das sind alle"),
    ],
)
def test_greetings_and_the_words_around_a_list_are_no_names(language, said):
    evening = Evening("", language=language)
    evening.say(said)
    assert evening.table.conversation.setup.players == ("Priya", "Tom", "Will")


@pytest.mark.parametrize(
    ("language", "answers"),
    [
        ("en", ("yep, that's everyone", "nope, none")),
        ("en", ("yes, just the three of us", "no, let's just play")),
        ("en", ("no, one more", "everyone's here", "a few", "five lives", "yep, let's go")),
        ("de", ("genau, das sind alle", "heute nicht")),
        ("de", ("alle da", "ja, ein paar", "fünf Leben", "kann losgehen")),
    ],
)
def test_answers_in_more_than_one_word(language, answers):
    evening = Evening("", language=language)
    evening.say("Anna, Ben, Cleo", *answers[:-1])
    assert evening.state["phase"] == "setup"
    evening.say(answers[-1])
    assert (evening.state["turn"], list(evening.state["lives"])) == ("Anna", ["Anna", "Ben", "Cleo"])


def test_after_two_failures_a_name_can_be_spelled():
    Evening("").talk("""
        Anna and Shivon
        Shivon is wrong => Say that name again.
        Chevonne
        Chevonne is wrong => You can spell the name, letter by letter, or give me a nickname.
        S-I-O-B-H-A-N => Two players: Anna and Siobhan. ...
    """)
    Evening("").talk("""
        what about it => Just the first names, please.
        what about it => You can spell the name, ...
        juliet oscar => Jo. Who else?
    """)


def test_names_that_sound_alike():
    Evening("").talk("""
        Anna, Ben and Hannah => Hannah sounds like Anna, ... Keep Hannah anyway?
        Smithy => Three players: Anna, Ben and Smithy. ...
        add Ken => Ken sounds like Ben, ...
        yes => Four players: Anna, Ben, Smithy and Ken. ...
    """)


def test_a_guest_may_be_called_mia_or_max():
    Evening("").talk("""
        Mia, Max and Ben
        yes
        no => Mia starts.
        Max, forty-three => Forty-three. Max.
        Mia => Meier?
        fifty-one, Mia => Fifty-one. Ben.
        Referee, Max loses a life => ... Max is down to two lives.
        Meier => Meier! ...
    """)


def test_a_table_that_just_starts_playing():
    Evening("").talk("""
        Anna and Ben
        we play with six lives => Six lives. Shall we start?
        forty-three => Forty-three. Ben.
    """)


def test_the_last_table_and_saved_rules_come_back(tmp_path):
    with closing(Keeper(tmp_path)) as keeper:
        Evening("", keeper=keeper).talk("""
            same as last time => I don't have a last time yet. Who's playing?
            Anna and Ben
            yes
            five lives and swimming
            Referee, save these rules as Friday night => Saved as Friday night.
            start
            Referee, no swimming
            Referee, save these rules as friday night => ... Replace them?
            no
        """)
    with closing(Keeper(tmp_path)) as keeper:
        Evening("", keeper=keeper).talk("""
            same as last time => Anna and Ben. Five lives. Anna starts.
            Referee, use the Friday night rules => Your rules called Friday night. Five lives, and swimming.
        """)


def test_limits():
    many = " ".join(f"{a}{b}{a.lower()}o" for a in "BDFGLMN" for b in ("aru", "ilo", "ume"))
    Evening("").talk(f"""
        {many} => Twenty players is the limit.
        Abcdefghijklmnopqrstuvwxyz => That name is too long. Keep it to twenty-four letters.
        {"Anna " * 100} => That was too long for me. ...
    """)


@pytest.mark.parametrize(("overlap", "answered"), [(0.0, True), (1.0, False)])
def test_a_scrap_of_its_own_voice_is_no_unknown_rule(overlap, answered):
    table = Table()
    table.open((), HouseRules())
    for words in ("Anna, Peter and David", "yes", "six lives"):
        table.handle(Utterance.typed(words))
    scrap = Utterance((Hypothesis("Up.", 0.3),), engine="whisper", overlap=overlap)
    assert bool(table.handle(scrap).said) is answered
