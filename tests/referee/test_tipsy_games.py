"""Whole games as newcomers play them, in no documented phrase. They say yes when the referee makes sure."""

import pytest

from tests.support.talking import Evening

GAMES = {
    ("en", "", "", (("Sam", 0), ("Priya", 1), ("Gaz", 0))): """
        uh hi so it's me Sam and my mates Priya and Gaz | yep that's the whole gang
        can we just have one life each | go on then, off we go
        okay here goes, I'll kick off with a cheeky forty-two | pff, fifty-three mate, easy
        oh come off it, no way, let's have a look | ugh it's a five and a three
        my turn? right, sixty-one and not a penny less | hang on what do I need to get
        you lying toad, show us | hah four and a one, gotcha""",
    ("en", "Anna,Ben", "lives=2", (("Anna", 1), ("Ben", 0))): """
        whose round is it at the bar | erm, I'll open with a five and a one | six and a two, read em and weep
        nope not having that | he's got it, unbelievable
        starting low, thirty-two | oh wait no I meant forty-two | I can't be bothered, I'll take the hit
        fine, have a sixty-five then | not in a million years, cup up | aw, only a four and a three""",
    ("en", "Anna,Ben,Cleo", "lives=1", (("Anna", 1), ("Ben", 0), ("Cleo", 0))): """
        forty-three for starters | my dad's sixty-four tomorrow | anyway, fifty-two
        rubbish, lift that, ha, thirty-one | what just went on there
        double sixes baby | no chance in hell, let me see | yeah alright I made it up""",
    ("de", "", "", (("Jonas", 0), ("Mareike", 1), ("Bine", 0))): """
        also wir sind der Jonas, die Mareike und ich, die Bine | jo passt so | jeder nur ein Leben bitte
        na dann mal los | ich fang mal locker mit zweiundvierzig an | da hab ich doch glatt ne dreiundfünfzig
        das kannste deiner Oma erzählen, hoch damit | mist, fünf und drei
        so, einundsechzig, viel Spaß damit | was muss ich denn jetzt haben | du flunkerst doch, zeig mal
        haha, bloß vier und eins, erwischt""",
    ("de", "Anna,Ben", "lives=2", (("Anna", 1), ("Ben", 0))): """
        hat noch jemand Chips | ich eröffne mal mit ner fünf und ner eins | zweiundsechzig, da guckste
        nie und nimmer | ach verdammt, er hat's wirklich | zweiunddreißig, langweilig
        ach Quatsch, ich meinte natürlich zweiundvierzig | keine Chance, ich geb auf und zahl
        dann kriegst du halt ne fünfundsechzig | das nehm ich dir im Leben nicht ab, Becher hoch
        och nö, nur vier und drei""",
    ("de", "Anna,Ben,Cleo", "lives=1", (("Anna", 1), ("Ben", 0), ("Cleo", 0))): """
        dreiundvierzig zum Anfang | mein Opa wird morgen vierundsechzig | egal, zweiundfünfzig
        Quatsch, hoch damit, ha, einunddreißig | was ist denn da gerade passiert
        Sechserpasch, Baby | im Leben nicht | ja gut, war geflunkert""",
}


@pytest.mark.parametrize(("game", "script"), GAMES.items(), ids=range(len(GAMES)))
def test_it_ends_with_the_right_score(game, script):
    language, players, rules, lives = game
    evening, asked = Evening(players, rules, language), []
    for words in (part.strip() for row in script.strip().splitlines() for part in row.split("|")):
        evening.say(words)
        if evening.last.understood.decision == "ask":
            asked.append(words)
            evening.say("yeah that's what I said" if language == "en" else "jaja, hab ich doch gesagt")
    assert (evening.state["phase"], evening.state["lives"]) == ("over", dict(lives))
    assert len(asked) <= 1, asked
