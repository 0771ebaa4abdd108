"""Each rule is set by voice, and then played out."""

import pytest

from tests.support.talking import Evening
from voice_mia.game.house_rules import PRESETS, VALUES

PLAYED_OUT = {
    "lives=6": """
        Referee, we play with six lives => Six lives.
        31
        I give up => Ben gives up, and is down to five lives. Ben starts.""",
    "swimming=on": """
        Referee, one life and swimming
        31
        I give up => Ben gives up, and is swimming. Ben starts.
        65
        liar
        31 => Thirty-one. Ben lied, and is out. Cleo starts.""",
    "caught-liar=2": """
        Referee, a caught liar pays two
        54
        liar
        41 => Forty-one. Anna lied, and pays two, so is down to one life. Ben starts.""",
    "doubter=anyone": """
        Referee, anyone may doubt
        54
        Anna doubts it => I have it as Ben's turn. Did I miss a call?
        Cleo doubts it => Cleo doubts Anna. What's under the cup?
        54 => Fifty-four. It was true. Cleo is down to two lives. Cleo starts.
        43
        liar => Anna doubts Cleo. ...""",
    "half-meier=on": """
        Referee, we play with half Meier
        six hundred => Double sixes. Ben.
        half Meier => Half Meier. Cleo.
        Mex => Mex! Show it, Cleo. ...""",
    "social=on": """
        Referee, we play with the social
        social => The social! Show it, Anna. ...
        three and two => A social, for everyone. Anna, Ben and Cleo pay one life each. Anna starts.
        54
        liar
        32 => The social. Anna lied, ... A social, for everyone. ...""",
    "reverse-on-31=on": """
        Referee, reverse on thirty-one, and equal claims are allowed
        52
        fifty-two or higher => Fifty-two. Cleo.
        that or higher => Fifty-two. Anna.
        liar
        31 => ... Play changes direction. Anna starts.
        41 => Forty-one. Cleo.""",
    "ending=first-out": """
        Referee, one life, and the first one out loses
        31
        I give up => Ben gives up, and is out. Game over. Ben loses. Rematch?""",
    "ending=never": """
        Referee, one life and nobody goes out
        31
        I give up => Ben gives up, and pays one life, one in all. Ben starts.
        what's the score => Anna has paid zero lives, Ben has paid one life and ...""",
    "stakes=matches": """
        Referee, we play for matches
        31
        I give up => Ben gives up, and is down to two matches. Ben starts.""",
    "starter=loser": """
        Referee, the loser starts
        65
        liar
        she lied => ... Anna starts.""",
    "starter=winner": """
        Referee, the winner starts
        65
        liar
        it's true => ... Anna starts.""",
    "starter=lifter-if-right": """
        Referee, a wrong doubter is skipped
        65
        liar
        it's true => ... Cleo starts.
        65
        liar
        she lied => ... Anna starts.""",
    "low-claim=penalty": """
        Referee, claiming too low costs a life
        54
        41 => Ben, did you claim forty-one?
        no => Say your claim again, Ben.
        41
        yes => Ben claimed too low, and is down to two lives. Ben starts.""",
    "understating=off": """
        two doubles with much air => Double twos. Ben.
        undo
        Referee, only the exact value counts
        two doubles with air => Double twos. Ben.
        undo
        54
        liar
        65 => Sixty-five. Anna lied, ...""",
    "pass-unseen=same": """
        Referee, you can pass on the same claim, and Meier stays covered
        54
        pass it on => Fifty-four. Cleo.
        liar => Cleo doubts Ben. ...
        it's true
        Meier
        pass it on => Not on a Meier or higher, Anna.""",
    "pass-unseen=off": """
        Referee, no passing unseen
        54
        pass it on, sixty-one => No passing unseen, Ben. Roll first.
        rolled again, sixty-one => Sixty-one. Cleo.""",
    "equal-claims=on": """
        Referee, equal claims are allowed and Meier stays covered
        54
        54 => Fifty-four for you too, Ben?
        no => Anna claimed fifty-four. Ben's turn.
        54
        yes => Fifty-four. Cleo.
        same => Fifty-four. Anna.
        Meier
        Meier one-two => Meier. Cleo, take it or doubt it.
        liar
        true => It was true. Cleo pays two, so is down to one life. ...""",
    "wrong-doubt=2": """
        Referee, a wrong doubt costs two
        54
        liar
        54 => Fifty-four. It was true. Ben pays two, so is down to one life. Ben starts.""",
    "hand-back=on": """
        back to you =>
        Referee, you can hand the cup back
        54
        back to you => Back to Anna. Raise, or show it.
        I doubt it => Anna, raise it, or say: I'll show it.
        61 => Sixty-one. Ben.
        back to you
        I'll show it => Anna shows it. What's under the cup?
        54 => Fifty-four. It was a lie. Ben believed it, and is down to two lives. Anna starts.
        54
        back to you
        I'll show it
        it's true => It was true. Anna showed it, and is down to two lives. Anna starts.""",
    "doubles=reversed": """
        Referee, doubles are reversed
        double two
        double six => Too low, Ben. Beat double twos.
        one higher => Double ones. Cleo.""",
    "meier=covered": """
        Referee, Meier stays covered, and five lives
        Meier => Meier. Ben, take it or doubt it.
        I believe you => Ben believes it, and is down to four lives. Ben starts.
        Meier
        43 => Taking the Meier, Cleo?
        yes => Cleo believes it, and is down to four lives. Cleo starts. Forty-three. Anna.
        Meier
        liar
        65 => Sixty-five. Anna lied, and pays two, so is down to three lives. Ben starts.""",
    "false-meier=1": """
        Referee, Meier stays covered and a false Meier costs one
        Meier
        liar
        she lied => Anna lied, and is down to two lives. Ben starts.""",
    "meier-pays=all": """
        Referee, everyone pays for a Meier
        Meier
        it's there => A true Meier. Ben and Cleo pay one life each. Anna starts.
        Referee, Meier stays covered
        Meier
        liar
        true => It was true. Ben pays two, so is out. A true Meier. Cleo is down to one life. Cleo starts.""",
    "counter-meier=on": """
        Referee, nine lives and counter Meier => Nine lives, and counter Meier. ... Meier stays covered.
        Meier
        counter Meier => Counter Meier, for four. Cleo.
        triple Meier => Counter Meier, for six. Anna.
        I'll take it => Anna believes it, and pays three, so is down to six lives. Anna starts.
        Meier
        double Meier
        liar
        he lied => Ben lied, and pays four, so is down to five lives. Cleo starts.""",
    "meier-makes-rule=on": """
        Referee, a Meier makes a rule
        Meier
        it's true => ... Anna, make a table rule.
        nobody touches their nose => Is this the table rule: nobody touches their nose?
        no => Say the rule again.
        Nobody touches their face!
        yes => The table rule is: Nobody touches their face.
        pass the crisps =>
        43
        what's the table rule => The table rule is: Nobody touches their face.
        Anna broke the rule => Anna broke the table rule, and is down to two lives.
        whose turn is it => Ben claimed forty-three. Cleo's turn.""",
    "hamburger=on": """
        Hamburger =>
        Referee, we play with Hamburger => Hamburger. That also means: Meier stays covered.
        forty-two => Anna, did you say the number instead of Hamburger?
        yes => Anna said the number, and is down to two lives. Ben starts.
        Meier
        double Meier => Hamburger. Anna, take it or doubt it.
        liar
        forty-two => Hamburger. It was true. Anna pays two, so is out. Ben starts.""",
    "ddr-meier=on": """
        Referee, with DDR Meier
        double six
        little Meier => Little Meier. Cleo.
        one higher => Meier! ...""",
    "bully=meier": """
        Referee, Meier is the Bully
        Meier => Bully! Show it, Anna. ...
        it's true => A true Bully. Ben and Cleo pay one life each. Anna starts.
        Bully
        43 => Forty-three. Anna lied, and is down to two lives. Ben starts.""",
    "bully=snake-eyes": """
        Referee, snake eyes are the Bully => ... That also means: Meier stays covered.
        Meier
        snake eyes => Bully! Show it, Ben. ...
        one one => A true Bully. Anna and Cleo pay one life each. Ben starts.""",
    "bee=on": """
        Referee, we play with the bee
        the bee => The bee! Show it, Anna. ...
        three one => The bee stings everyone. Anna, Ben and Cleo pay one life each. Anna starts.
        54
        liar
        she lied => I need the dice. What's under the cup?
        31 => The bee. Anna lied, ... one life. The bee stings everyone. ... Anna is out. Ben starts.""",
    "enough=on": """
        Referee, the sixties are called enough
        enough => Enough. Ben.
        much more than enough => Much more than enough. Cleo.
        sixty-five => Cleo, did you say the number instead of very much more than enough?
        yes => Cleo said the number, and is down to two lives. Anna starts.""",
    "no-twenty-one=on": """
        Referee, you can't say twenty-one => Saying twenty-one costs one.
        twenty-one => Anna, did you say the number instead of Meier?
        yes => Anna said the number, and is down to two lives. Ben starts.
        Meier
        twenty-one => A true Meier. ...""",
    "say-once=on": """
        Referee, claims are said only once
        54 => Ben.
        what's to beat => A claim is said only once, so I won't repeat it.
        what just happened => Anna has claimed. Ben's turn.
        41 => Too low, Ben. A claim is said only once, so I won't repeat it.
        54 => Was that Anna again?
        no => Anna has claimed. Ben's turn.
        54
        Cleo => Cleo repeated the claim, and is down to two lives.
        54
        yes => Anna repeated the claim, and is down to two lives.
        61 => Cleo.""",
    "reverse-on-meier=on": """
        Referee, reverse on Meier
        Meier
        it's true => A true Meier. Ben is down to two lives. Play changes direction. Ben starts.
        43 => Forty-three. Anna.""",
    "reverse-on-32=on": """
        Referee, thirty-two changes the direction
        Meier
        three two => Thirty-two. Anna lied, and is down to two lives. Play changes direction. Cleo starts.""",
    "reverse-on-double=on": """
        Referee, change direction on doubles
        54
        liar
        it's true => I need the dice. What's under the cup?
        fours => Double fours. ... Play changes direction. Ben starts.
        54 => Fifty-four. Anna.""",
    "reverse-on-equal=on": """
        Referee, a tie changes the direction => ... That also means: equal claims are allowed.
        54
        same => Play changes direction. Fifty-four. Anna.""",
    "dropped-die=on": """
        Referee, dropping a die costs a life
        54
        Cleo dropped both dice => Cleo dropped a die, and pays two, so is down to one life.
        I dropped a die => Who was it?
        Ben => Ben dropped a die, and is down to two lives.
        61 => Sixty-one. Cleo.""",
    "riedo=on": """
        Referee, with Riedo
        54
        Riedo => Riedo! Anna, Ben and Cleo pay one life each. Ben starts.
        Riedo
        Riedo => ... That would put everyone out, so nobody goes. Ben starts.""",
    "meier-costs=2": """
        Referee, a Meier costs two => ... Whoever has to pay for one, true or false, now pays two.
        Meier
        it's true => A true Meier. Ben pays two, so is down to one life. Ben starts.
        43
        Meier
        43 => Forty-three. Cleo lied, and pays two, so is down to one life. Anna starts.
        43
        I give up => Ben gives up, and is out. Cleo starts.""",
    "specials=any-time": """
        Referee, we play with the bee
        65
        31 => Too low, Ben. Beat sixty-five.
        Referee, start the round again
        Referee, specials any time => Specials may be called at any time.
        65
        31 => The bee! Show it, Ben. What's under the cup?
        it's true => The bee stings everyone. ... Ben starts.
        54
        the bee
        43 => Forty-three. Cleo lied, and is down to one life. Anna starts.""",
    "time-limit=30": """
        Referee, we play for half an hour => A time limit of thirty minutes.
        how much time is left => Thirty minutes left.""",
    "rounds=2": """
        Referee, we play two rounds => Two rounds.
        43
        I give up => Ben gives up, and is down to two lives. Last round! Ben starts.
        43
        I give up => Cleo gives up, ... Anna wins! Wins tonight: Anna one. Rematch?""",
    "forfeit=buys the next round": """
        Referee, the loser buys the next round => Is this the loser's forfeit: buys the next round?
        yes => The loser's forfeit is: buys the next round.
        Referee, Ben is out
        Referee, Anna is out => ... Cleo wins! Ben is last. The forfeit: buys the next round. ...""",
}


@pytest.mark.parametrize("setting", PLAYED_OUT)
def test_rule(setting):
    key, value = setting.split("=")
    assert Evening().talk(PLAYED_OUT[setting]).state["rules"][key] == value


def test_no_rule_is_left_out():
    assert {setting.split("=")[0] for setting in PLAYED_OUT} == set(VALUES)


@pytest.mark.parametrize("name", PRESETS)
def test_presets(name):
    evening = Evening(rules="bee=on")
    evening.say(f"Referee, let's play {name} rules")
    assert evening.state["rules"] == PRESETS[name].settings()


def test_a_change_in_mid_round_waits_and_shifts_the_lives():
    evening = Evening().talk("""
        54
        Referee, five lives => Five lives. That counts from the next round.
        what are the rules => Classic rules, with three lives. From the next round: five lives.
    """)
    assert evening.lives == [3, 3, 3]
    evening.say("I give up")
    assert evening.lives == [5, 4, 5]
    evening.say("Referee, one life")
    assert evening.lives == [1, 1, 1]


def test_switching_off_what_another_rule_needs():
    Evening(rules="hamburger=on").talk("Referee, Meier is shown => ... That also means: no Hamburger.")


@pytest.mark.parametrize(
    ("answer", "kept"),
    [("the bee", "bee"), ("keep little Meier", "ddr-meier"), ("no bee", "ddr-meier"), ("the old one", "bee")],
)
def test_a_conflict_is_put_to_the_table(answer, kept):
    evening = Evening(rules="bee=on")
    assert evening.say("Referee, little Meier").endswith("Which shall we keep?")
    evening.say(answer)
    assert [key for key in ("bee", "ddr-meier") if evening.state["rules"][key] == "on"] == [kept]


def test_questions_about_rules():
    Evening().talk("""
        what does Hamburger mean => Hamburger: four and two beats Meier, ... At this table: no Hamburger.
        what beats sixty-five => Sixty-five is beaten by double ones, and everything up to Meier.
        what beats Meier => Nothing beats Meier.
        what rules are there => The number of lives, swimming, ... More?
        yes => Low claims, ... More?
        stop => Okay.
        Referee, what are Danish rules => Danish rules: six lives, ...
        Referee, thirty lives => Lives go from one to twenty.
        Referee, order a pizza => Sorry, I can't do that. ...
    """)


@pytest.mark.parametrize("name", PRESETS)
def test_how_we_play_takes_about_half_a_minute(name):
    evening = Evening()
    said = evening.say(f"Referee, {name} rules", "how do we play")
    assert ("stays covered" in said) == (PRESETS[name].meier == "covered")
    assert 50 < len(said.split()) <= 95  # at 180 words a minute


def test_a_stray_word_of_a_rule_changes_nothing_unasked():
    Evening(rules="pass-unseen=off").talk("Referee, pass the salt => Sorry, I can't do that. ...")
