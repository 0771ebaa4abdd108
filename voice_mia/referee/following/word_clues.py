"""The clues in the words, the sound and the conversation. They are the same in every account."""

import math

from voice_mia.messages import intents
from voice_mia.messages.inputs import GUEST
from voice_mia.messages.intents import value_of
from voice_mia.messages.readings import FIGURE, About, Reading
from voice_mia.referee.conversation import WORDY
from voice_mia.referee.following.clues import Clues, Scene, log, sort_of
from voice_mia.referee.questions import Question, WhoPays

FAINT = 0.05  # of phrases that were heard, less than this tells nothing more
RARELY = 0.05  # of values in own words, even at the plainest table


def of_the_words(scene: Scene, reading: Reading) -> Clues:
    """Games teach the weights, so outside of play only the sound counts."""
    intent, sort = reading.intent, sort_of(reading.intent)
    if isinstance(intent, intents.Missed):
        what = "missed" if reading.loose else "missed, damaged"
        phrases = (each for each in scene.readings if each.exact and each.intent)
        rivals = sum(each.heard for each in phrases if not isinstance(each.intent, intents.Query))
        like_a_phrase = {
            f"{what}: like a phrase": log(max(rivals, FAINT)),
            f"{what}: no phrase": rivals < FAINT,
        }
        return _of_lost_words(scene, what) | like_a_phrase
    found = _of_the_sound(scene, reading) if intent else {}
    if not scene.conversation.in_play:
        return found
    if not (reading.exact and intent) and not intents.is_call(intent):
        found |= _of_talk(scene, reading)
        if sort != "answer":  # only the reader tells a request in own words from talk
            return found
    else:
        found |= _of_the_sequel(scene, sort)
    found |= _of_the_moment(scene, reading, "plain" if reading.exact else "worded")
    if not intents.is_call(intent):
        return found
    if reading.loose:
        found[f"{'plain' if reading.plain else 'worded'} call: {reading.loose}"] = 1
        found[f"call: {reading.loose}, as a question"] = reading.mentions.question_mark
    if not reading.plain:
        found[f"worded {sort}: wording"] = log(reading.wording)
        found[f"worded {sort}: likely"] = reading.wording
        found[f"worded {sort}: like a call"] = log(reading.mentions.call)
        found |= _of_their_style(scene, reading, "value" if value_of(intent) else "call")
    return found


def _of_their_style(scene: Scene, reading: Reading, family: str) -> Clues:
    """Where the calls have been plain, a number in a sentence is more often talk."""
    floor = scene.conversation.floor
    wordy = floor.lively * math.log((floor.wordy + RARELY) / (WORDY + RARELY))
    return {
        f"worded {family}: wordy table": wordy,
        f"worded {family}: wordy table, odd words": wordy * (1 - reading.wording),
        f"worded {family}: length": floor.lively * math.log(max(1, len(reading.text.split()) / 5)),
    }


def _of_lost_words(scene: Scene, what: str) -> Clues:
    lively = scene.conversation.floor.lively
    return {what: 1, f"{what}: lively table": lively, f"{what}: in a long talk": scene.long_talk}


def _of_the_sequel(scene: Scene, sort: str) -> Clues:
    """A number after "how old is she?" is an answer, and after "your go" a claim."""
    last = scene.conversation.floor.last_talk
    if not (last and sort in last.sequels):
        return {}
    fits = log(last.sequels[sort] * len(last.sequels))
    return {f"as a sequel: {sort}": fits, f"as a likely sequel: {sort}": max(fits, 0.0)}


def _asked_for_a_figure(scene: Scene) -> float:
    """Squared, so that only a clear question counts, with or without its mark."""
    last = scene.conversation.floor.last_talk
    return last.sequels.get(FIGURE, 0.0) ** 2 if last else 0.0


def _of_talk(scene: Scene, reading: Reading) -> Clues:
    lively, unlike = scene.conversation.floor.lively, log(1 - reading.mentions.call)
    found = _of_the_sequel(scene, reading.mentions.as_a_sequel)
    if reading.lost:
        return found | _of_lost_words(scene, "lost words")
    if phrase := next(
        (each for each in scene.readings if each.text == reading.text and each.exact and each.intent), None
    ):
        sequel = found if intents.is_call(phrase.intent) else {}  # no other phrase has one to set against it
        return sequel | _of_the_moment(scene, phrase, "talk like a")
    return found | {"unlike a call": unlike, "unlike a call: lively table": unlike * lively}


def _of_the_sound(scene: Scene, reading: Reading) -> Clues:
    heard = scene.utterance
    if not heard.engine:
        return {}
    return {
        "amid talk": heard.amid_talk and not reading.addressed,
        "damaged": heard.damaged,
        "faint, at a lively table": log(reading.heard + reading.seconded) * scene.conversation.floor.lively,
        "our own words": heard.overlap * reading.ours,
        "faint, while we spoke": heard.overlap * (1 - reading.heard) * (not reading.lost),
        "aloud, in a long talk": scene.long_talk * (not reading.addressed),
        "aloud, and we were ignored": scene.conversation.floor.ignored and not reading.addressed,
    }


def _of_the_moment(scene: Scene, reading: Reading, how: str) -> Clues:
    floor, question, intent = scene.conversation.floor, scene.conversation.question, reading.intent
    family = sort = sort_of(intent)
    found = {
        "addressed": reading.addressed,
        "after talk": min(1.0, floor.chatter),
        "in a long talk": scene.long_talk,
        "aloud": bool(scene.utterance.engine),
    }
    if sort != "wish":
        found["question mark"] = reading.mentions.question_mark
        found["after their question"] = bool(floor.last_talk and floor.last_talk.asks)
        found["padded"] = reading.padded
    if sort != "answer":
        found["said twice"] = floor.unheeded == intent
        found["asked about"] = question is not None and question.about == intent
    if intents.is_call(intent):
        family = "value" if value_of(intent) else "call"
        found["with an I"] = bool(scene.utterance.voices) and reading.mentions.about is About.ME
        found["after they asked for a figure"] = _asked_for_a_figure(scene) * bool(value_of(intent))
    elif question and sort == "answer":
        waited = math.log1p(scene.utterance.at - floor.spoke_at)
        casual = getattr(intent, "variant", "") == "casual"
        found |= {
            "casual": casual,
            "casual, after other talk": casual and question.talked_over,
            "talked over": question.talked_over,
            "to a real question": not question.about,
            "late": question.talked_over * bool(question.about) * waited,
            "yes to a faint guess": isinstance(intent, intents.Yes) * log(question.certainty),
            "from a guest": scene.utterance.voices.get(GUEST, 0.0),
        } | _of_whoever_answers(scene, question)
    of_its_sort = {f"{how} {sort}": 1.0, f"{how} {sort}: lively table": floor.lively}
    return of_its_sort | {f"{how} {family}: {name}": amount for name, amount in found.items()}


def _of_whoever_answers(scene: Scene, question: Question) -> Clues:
    """A check is for whoever would make that call, and a question for whom it names or the last caller."""
    state, named = scene.conversation.state, question.line.blanks.get("name")
    asked = [name for name in state.names if name == named]
    if intents.is_call(question.about) and not isinstance(question, WhoPays):
        fits = scene.caller(state, question.about)
    else:
        fits = max(scene.voice(*asked), scene.same_caller) if asked else 1.0
    voice = log(fits) * (1 - scene.conversation.belief[0].by_proxy)
    return {"from the one asked": max(voice, 0.0), "from somebody else": min(max(-voice, 0.0), 2.0)}


def of_an_answer(scene: Scene) -> Clues:
    """The call is made in answer to the open question."""
    question = scene.conversation.question
    assert question
    return {"a call as an answer": 1, "a call as an answer, after talk": question.talked_over}
