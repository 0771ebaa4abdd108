"""Every example in docs/what-you-can-say.md, said where it makes sense, has the effect that it promises."""

import re
from contextlib import closing

import pytest

from tests.support.talking import Evening
from tests.test_docs import ROOT, rows
from voice_mia.language import grammar
from voice_mia.storage.keeper import Keeper

# Where, then what must hold afterwards, then the examples. The state may change only if a field of it is named.
# `says` is the key of one of the referee's lines.
EFFECTS = """
    43 => claim=64 claimant=Ben: sixty-four | six and a four | I'll see that and raise you sixty-four | vierundsechzig | sechs vier
    43 => claim=22: two doubles | Zweierpasch
    43 => claim=11: snake eyes
    43 => claim=21 phase=reveal: Meier | Mäxchen
    43 => claim=51 claimant=Ben: one higher | eins drüber
    43 => phase=reveal turn=Ben: I doubt it | liar | show me | glaub ich nicht | gelogen | will ich sehen
    43 => lives.Anna=2 turn=Ben: liar! ha, forty-one
    43 => says=beat: I believe you | glaub ich | what's to beat | was muss ich überbieten
    43 => lives.Ben=2: I give up | ich geb auf | I'll take the hit | ich nehm den Strafpunkt
    54 DOUBT => lives.Anna=2: it's a five and a three | she lied | fünf und drei | erwischt
    54 DOUBT => lives.Ben=2: it's true | stimmt
    54 DOUBT => says=no_such_dice: a six and a seven | sechs und sieben
    43 => says=ask_lifted: it's only forty-one | es ist nur einundvierzig
    BACKWARDS => claim=64: yes | ja
    QUIT => says=carrying_on: no, keep playing | nein
    EITHER => claim=54: the first one | das erste
    WHO => lives.Ben=2: Ben
    pass-unseen=same 43 => claim=43 claimant=Ben: pass it on | ich geb weiter
    equal-claims=on 43 => claim=43 claimant=Ben: same | das gleiche
    hand-back=on 43 => turn=Anna: back to you | zurück zu dir
    hand-back=on 43 BACK => phase=reveal: I'll show it | ich zeig's
    riedo=on => lives.Anna=2 lives.Cleo=2: Riedo
    dropped-die=on => lives.Ben=2: Ben dropped a die | Ben hat einen Würfel fallen lassen
    meier-makes-rule=on 21 21 RULE => lives.Ben=1: Ben broke the rule | Ben hat die Regel gebrochen
    meier-makes-rule=on 21 21 RULE => says=table_rule: what's the table rule | was ist die Tischregel
    meier-makes-rule=on 21 21 => table_rule=no_swearing: the new rule is no swearing
    meier-makes-rule=on 21 21 => table_rule=nicht_fluchen: die neue Regel ist nicht fluchen
    43 52 => claim=43 turn=Ben: undo | scratch that | rückgängig
    43 => claim=54 claimant=Anna: no, fifty-four | I meant fifty-four | nee, vierundfünfzig
    43 => claimant=Ben turn=Cleo: that was Ben | das war Ben
    43 DOUBT => phase=claim claim=43: nobody doubted | keiner hat gezweifelt
    43 => turn=Cleo: Referee, it's Cleo's turn | Schiri, Cleo ist dran
    43 52 => claim=None turn=Anna: Referee, start the round again | Schiri, Runde neu starten
    43 => lives.Ben=2: Referee, Ben loses a life | Schiri, Ben verliert ein Leben | Referee, set Ben to two lives | Schiri, setz Ben auf zwei Leben
    43 DOUBT 43 => lives.Ben=3: Referee, give Ben a life back | Schiri, gib Ben ein Leben zurück
    43 61 => claimant=Cleo turn=Anna: Referee, you missed Ben | Schiri, du hast Ben überhört
    43 41 => lives.Anna=2: Referee, you missed a doubt | Schiri, es wurde aufgedeckt
    43 61 DOUBT 51 => lives.Ben=3 lives.Cleo=2 turn=Anna: Referee, that penalty belongs to Cleo | Schiri, die Strafe gehört Cleo
    32 43 52 61 => claim=32: Referee, go back three moves | Schiri, drei Züge zurück
    43 => says=stands: whose turn is it | wer ist dran
    43 => says=score: what's the score | wie steht's
    43 => says=claimed: say that again | wie bitte
    43 DOUBT 43 => says=was_revealed: what just happened | was ist passiert | why did I lose that | warum hab ich verloren
    43 => says=help_claim: help | Hilfe
    43 => says=how_claims: how do we play | wie spielt man das
    43 => says=beaten_from: what beats sixty-five | was schlägt fünfundsechzig
    swimming=on => says=rules_in_force: what are the rules | was sind die Regeln
    43 => says=rule_group: what rules are there | welche Regeln gibt es
    43 => says=explained: what does Hamburger mean | was bedeutet Hamburger
    => seats=Anna,David,Ben,Cleo: Referee, David joins after Anna | Referee, David sits between Anna and Ben | Schiri, David spielt nach Anna mit
    => seats=Anna,Cleo: Referee, Ben is leaving | Schiri, Ben geht
    => away=Ben: Referee, Ben sits out | Schiri, Ben setzt aus
    AWAY => away=: Referee, Ben is back | Schiri, Ben ist wieder da
    => seats=Ben,Anna,Cleo: Referee, Anna and Ben swap seats | Schiri, Anna und Ben tauschen die Plätze
    hamburger=on => rules.hamburger=off claim=None: Referee, no Hamburger | Schiri, ohne Hamburger
    => saved=Friday: Referee, save these rules as Friday
    => saved=Freitag: Schiri, speichere die Regeln als Freitag
    => phase=paused: Referee, pause | Schiri, Pause
    PAUSE => phase=claim: Referee, carry on | Schiri, weiter
    => effect=StopTalking: Referee, be quiet | Schiri, sei still
    => volume=1: Referee, louder | Schiri, lauter
    => speed=-1: Referee, slower | Schiri, langsamer
    => style=brief: Referee, be brief
    => style=chatty: Referee, be chatty
    => language=de: Referee, speak German
    => language=en: Schiri, sprich Englisch
    => says=page_failed: Referee, show the scoreboard | Schiri, zeig die Anzeigetafel
    => says=check_needs_microphone: Referee, sound check | Schiri, Soundcheck
    lives=1 43 DOUBT 43 43 DOUBT 43 => phase=claim out=: rematch | Revanche
    43 => says=ask_new_game: new game | neues Spiel
    43 RESTART => claim=43: resume | weiterspielen
    43 => says=ask_quit: Referee, quit | Schiri, beenden
    SETUP => seats=Dora,Emil,Fritz: Dora, Emil and Fritz | Dora, Emil und Fritz
    SETUP NAMES => seats=Anna,Ben,Dora: add Dora | it's spelled D O R A
    SETUP NAMES => seats=Anna,Ken: change Ben to Ken | ändere Ben in Ken
    SETUP NAMES => seats=Anna: remove Ben | Ben spielt nicht mit
    SETUP NAMES => rules.lives=6 rules.hamburger=on: we play with six lives and Hamburger
    SETUP NAMES => rules.lives=6: Danish rules | wir spielen mit sechs Leben
    SETUP NAMES => says=ask_rules: that's everyone | das sind alle
    SETUP NAMES => phase=claim: let's start | los geht's
    SETUP NAMES => seats=: start over | von vorne
    43 RESTART SETUP => phase=claim seats=Anna,Ben,Cleo: same as last time | wie letztes Mal
    43 RESTART SETUP => phase=claim seats=Anna,Ben: same as last time, but Cleo's not here | wie letztes Mal, aber ohne Cleo
    43 RESTART SETUP => phase=claim seats=Anna,Ben,Cleo,Emil: same as last time, plus Emil
    => says=seats: what's the seat order | wie ist die Sitzordnung
    43 => says=claims_so_far: what was claimed this round | was wurde bisher angesagt
    43 => says=odds: what are the odds | wie stehen die Chancen
    SETUP => computers=Robo: just me | can I play against you | add a computer player | nur ich | kann ich gegen dich spielen
    => computers=Robo: Referee, play with us | Schiri, spiel mit
    COMPUTER => strength=easy: go easy | spiel sanft
    COMPUTER EASY => strength=normal: play normally | spiel normal
    COMPUTER => strength=best: play to win | spiel auf Sieg
    SETUP NAMES => computers=Robo says=coach_start: teach me | bring es mir bei
    SETUP NAMES TEACH => says=advice_open: what should I do | was soll ich tun
    COMPUTER => says=no_cheating: Referee, did it cheat? | Schiri, hat er geschummelt?
    lives=1 43 DOUBT 41 43 DOUBT 43 => says=won_last_game: who won last time | wer hat letztes Mal gewonnen
    lives=1 43 DOUBT 41 43 DOUBT 43 => says=league_champion: who's the champion | wer ist der Champion
    43 DOUBT 41 => says=league_liar: who lies most | wer lügt am meisten
    stakes=sips 43 DOUBT 41 => says=league_drinker: who's drunk the most | wer hat am meisten getrunken
    => says=ask_who_asks: how am I doing against Ben | wie stehe ich gegen Ben
    43 DOUBT 43 => says=ask_forget_seated: Referee, forget Ben | Schiri, vergiss Ben
    => says=comes_after: who's after Ben | wer kommt nach Ben
    => says=who_is_playing: Referee, who's playing | Schiri, wer spielt mit
    => says=who_is_away_nobody: who's sitting out | wer setzt aus
    => says=seats: which way is the cup going | in welche Richtung geht der Becher
    => says=has_won: how many games has Ben won | wie viele Spiele hat Ben gewonnen
    => lives.Cleo=0: Referee, Cleo is out | Schiri, Cleo ist raus
    => says=ask_reset_league: Referee, reset the league | Schiri, Liga zurücksetzen
    => best_of=3: best of three | best of drei
    => take_turns=True: let's take turns to start | wir fangen abwechselnd an
    => says=advice_opening: I have a three and a one, what do I say? | ich habe eine drei und eine eins, was sage ich?
    SETUP NAMES TEACH ROLL => says=roll_poor: is that good? | ist das gut?
    SETUP NAMES TEACH => says=why_lie: why would I lie? | warum soll ich lügen?
    SETUP => computers=Robo says=no_dice: I have no dice | ich habe keine Würfel
    SETUP NO_DICE => says=your_dice: roll | würfeln
    => style=no_echo: stop repeating the claims | Schiri, wiederhol die Ansagen nicht
    43 => last_round=True: last round | letzte Runde
    rounds=1 43 DOUBT 41 => phase=claim: deciding round | Stechen
    43 => says=ask_stop: we have to stop, who won? | wir müssen aufhören, wer hat gewonnen?
    lives=1 43 DOUBT 41 43 DOUBT 43 => effect=Exit: that's it for tonight | das war's für heute
    time-limit=30 => says=minutes_left: how much time is left | wie viel Zeit haben wir noch
    43 DOUBT 41 => says=boldest_bluff: what were the highlights | was waren die Höhepunkte
    43 => says=will_leave: Referee, Ben leaves after this round | Schiri, Ben geht nach dieser Runde
    43 => says=will_count: Referee, six lives next game | Schiri, sechs Leben im nächsten Spiel
    => says=ask_stakes: Referee, we play for push-ups | Schiri, wir spielen um Liegestütze
    => says=ask_forfeit: Referee, the loser buys the next round | Schiri, der Verlierer macht den Abwasch
    => lives.Ben=5: Referee, Ben starts with five lives | Schiri, Ben startet mit fünf Leben
    => Ben.times=2: Referee, Ben drinks double | Schiri, Ben trinkt doppelt
    => Cleo.driver=True: Referee, Cleo is driving | Schiri, Cleo fährt
    => seats=Anna,Benny,Cleo: Referee, call Ben Benny | Schiri, nenn Ben Benny
    => meier=Mia: we call it Mia | bei uns heißt das Mia
    43 => says=will_start: pick who starts | such aus, wer anfängt
    43 => says=reseat_next_round: shuffle the seats | misch die Plätze
    => says=no_rule_sets: which rule sets have we saved? | welche Regelsätze haben wir gespeichert?
"""
WORDS = {
    "DOUBT": ("liar", "Lügner"),
    "BACKWARDS": ("forty-six", "sechsundvierzig"),
    "QUIT": ("Referee, quit", "Schiri, beenden"),
    "WHO": ("Referee, I lose a life", "Schiri, ich verliere ein Leben"),
    "BACK": ("back to you", "zurück zu dir"),
    "RULE": ("the new rule is no elbows on the table", "die neue Regel ist keine Ellbogen auf dem Tisch"),
    "AWAY": ("Referee, Ben sits out", "Schiri, Ben setzt aus"),
    "PAUSE": ("Referee, pause", "Schiri, Pause"),
    "COMPUTER": ("Referee, play with us", "Schiri, spiel mit"),
    "EASY": ("go easy", "spiel sanft"),
    "TEACH": ("teach me", "bring es mir bei"),
    "NAMES": ("Anna, Ben", "Anna, Ben"),
    "ROLL": ("what do I say with thirty-one", "was sage ich bei einunddreißig"),
}
PROMISES = {
    example: (where.split(), dict(each.split("=") for each in effects.split()))
    for where, effects, examples in re.findall(r"(.*)=>(.*?): (.*)", EFFECTS)
    for example in examples.split(" | ")
}
EXAMPLES = [
    (language, example, re.findall(r"`(\w+)`", row[0]))
    for row in rows((ROOT / "docs/what-you-can-say.md").read_text(encoding="utf-8"))
    for language, column in (("en", row[1]), ("de", row[2]))
    for example in re.findall(r'"(.*?)"', column)
]


def prepared(where, language, keeper):
    rules = " ".join(step for step in where if "=" in step)
    evening = Evening("" if where[:1] == ["SETUP"] else "Anna,Ben,Cleo", rules, language, keeper)
    for step in where:
        if step == "EITHER":
            evening.mumble({"54": 0.45, "64": 0.4})
        elif step == "NO_DICE":
            no_dice = ("I have no dice", "Anna", "yes", "no"), ("ich habe keine Würfel", "Anna", "ja", "nein")
            evening.say(*no_dice[language == "de"])
        elif step in WORDS or step.isdecimal():
            evening.say(WORDS[step][language == "de"] if step in WORDS else step)
    return evening


def game(evening):
    state = evening.state | {"seats": list(evening.state["lives"])}
    nested = {f"{key}.{name}": value for key in ("lives", "rules") for name, value in state[key].items()}
    nested |= {
        f"{name}.{key}": value for name, terms in state["terms"].items() for key, value in terms.items()
    }
    return state | nested


@pytest.mark.parametrize(("language", "example", "kinds"), EXAMPLES, ids=[each[1] for each in EXAMPLES])
def test_an_example(language, example, kinds, home):
    where, promised = PROMISES[example]
    with closing(Keeper(home)) as keeper:
        evening = prepared(where, language, keeper)
    if "RESTART" in where:
        with closing(Keeper(home)) as keeper:
            evening = Evening("" if "SETUP" in where else "Anna,Ben,Cleo", "", language, keeper)
    with closing(keeper):
        before = game(evening)
        evening.say(example)
    conversation, after = evening.table.conversation, game(evening)
    found = after | {
        name: getattr(conversation.manner, name) for name in ("volume", "speed", "style", "language", "meier")
    }
    found |= {
        "saved": list(conversation.memory.rule_sets),
        "effect": [type(e).__name__ for e in evening.last.effects],
    }
    found |= {"strength": conversation.state.strength, "best_of": conversation.state.best_of}
    found["take_turns"] = conversation.memory.take_turns
    found["says"] = [said.key for said in conversation.last_said if said.key == promised.get("says")]
    spelled = {
        key: ",".join(value) if isinstance(value, list) else str(value) for key, value in found.items()
    }
    assert evening.last.understood.intent.kind() in kinds
    assert {key: spelled[key].replace(" ", "_") for key in promised} == promised
    assert (after != before) == bool(promised.keys() & after.keys())


def test_the_manual_shows_every_intent():
    shown = {kind for _, _, kinds in EXAMPLES for kind in kinds}
    assert shown == {phrase.title.partition(":")[0] for phrase in grammar.load("en").phrases} | {"rules"}
    assert PROMISES.keys() == {example for _, example, _ in EXAMPLES}
