"""Weighs Vosk's two transcripts. Each has its own spellings, so only meaning and sound count."""

from rapidfuzz import fuzz

from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Hypothesis
from voice_mia.messages.intents import No, Yes

UNKNOWN = "[unk]"
AGREE, ROUGHLY_AGREE = 82, 66  # similarity of the two sounds, out of 100
# Vosk has no usable confidence. These stand for it, and a test holds each to what it says here.
SAME = 0.99  # enough for anything
ALIKE = 0.94  # unless it would lift the cup amid talk
PLAUSIBLE = 0.82  # enough for a claim
DOUBTFUL = 0.4  # worth a question
FAINT = 0.05  # not even that
SENTENCE = 3  # words; fewer fit a call by chance


def weigh(guided: str, free: str, expectation: Expectation) -> list[Hypothesis]:
    """`guided` keeps to the game's words, whatever was said. `free` may use any."""
    if guided == free == UNKNOWN or not (guided or free):
        return []
    if guided.startswith(f"{UNKNOWN} ") and free.startswith(f"{UNKNOWN} "):
        # What is no word even to the open decoder is a noise before the call: dice, or the end of our echo.
        free = free.removeprefix(f"{UNKNOWN} ")
    known, whole = " ".join(guided.replace(UNKNOWN, " ").split()), UNKNOWN not in free
    free, sound = free.replace(UNKNOWN, "unk"), expectation.sounds.of
    meant, meant_freely = expectation.sorter.meaning(known), expectation.sorter.meaning(free)
    if sound(known) == sound(free) and not (meant_freely and meant_freely != meant):
        return [Hypothesis(known, ALIKE if UNKNOWN in guided.removeprefix(UNKNOWN) else SAME)]
    if whole and meant and meant == meant_freely:
        return [Hypothesis(free, SAME)]

    in_own_words = expectation.free_speech or _without_wake(free, expectation) != free
    if in_own_words and not meant_freely:
        respelled = _respelled(free, expectation)
        if meant_freely := expectation.sorter.meaning(respelled):
            free = respelled
    words = free.split()
    if in_own_words:
        # The grammar can only leave a gap for a word that it lacks.
        borne_out = set(known.split()) <= set(words) and 2 * len(known.split()) > len(words)
        freely = Hypothesis(free, ALIKE if whole and meant_freely and borne_out else PLAUSIBLE)
    elif meant_freely:
        freely = Hypothesis(free, PLAUSIBLE if whole and not meant and len(words) >= SENTENCE else DOUBTFUL)
    else:
        freely = Hypothesis(free, FAINT)
    # The grammar knows only the players' names, and makes one of them out of any other.
    renamed = any(sound(name) not in sound(free) for name in _names(known, expectation))
    if not meant or (renamed and in_own_words):
        return [freely]

    similarity = fuzz.ratio(*(sound(_without_wake(text, expectation)) for text in (known, free)))
    contradicted = meant_freely or _differ_decisively(known, free, expectation)
    if similarity >= AGREE and not (contradicted or renamed or UNKNOWN in guided):
        return [Hypothesis(known, ALIKE)]
    # One word more is the mark of a sentence that only holds a call: "what about it", "sixty-four dollars".
    no_longer = len(words) <= len(known.split()) or in_own_words
    worth_asking = similarity >= (ROUGHLY_AGREE if no_longer else AGREE)
    return [freely, Hypothesis(known, DOUBTFUL)] if worth_asking else [freely]


def weigh_alone(free: str, expectation: Expectation) -> list[Hypothesis]:
    """With no guided decoder, there is no agreement to count."""
    if free in ("", UNKNOWN):
        return []
    text = free.removeprefix(f"{UNKNOWN} ").replace(UNKNOWN, "unk")
    for spelling in (text, _respelled(text, expectation)):
        if meant := expectation.sorter.meaning(spelling):
            # The question bears out a plain answer. Were that doubted too, it would be asked for ever.
            return [Hypothesis(spelling, ALIKE if isinstance(meant, (Yes, No)) else PLAUSIBLE)]
    in_own_words = expectation.free_speech or _without_wake(text, expectation) != text
    return [Hypothesis(text, PLAUSIBLE if in_own_words else FAINT)]


def _differ_decisively(known: str, free: str, expectation: Expectation) -> bool:
    """In a number or a negation, or in an everyday word that the guided decoder could have taken too."""
    sound, exact = expectation.sounds.of, expectation.exact
    lost = (word for word in exact.intersection(known.split()) if sound(word) not in sound(free))
    added = set(map(sound, exact.union(expectation.decoys).intersection(free.split())))
    return any(lost) or not added <= set(map(sound, known.split()))


def _respelled(text: str, expectation: Expectation) -> str:
    """With the numbers and negations that its words sound like: "we play with to lives"."""
    spellings = {expectation.sounds.of(word): word for word in sorted(expectation.exact)}
    return " ".join(spellings.get(expectation.sounds.of(word), word) for word in text.split())


def _names(text: str, expectation: Expectation) -> list[str]:
    words = {word.partition("'")[0] for word in text.split()}
    return [word for name in expectation.names for word in name.lower().split() if word in words]


def _without_wake(text: str, expectation: Expectation) -> str:
    """Every request has it, so it is no sign that two of them agree."""
    wake = max((each for each in expectation.wake if f"{text} ".startswith(f"{each} ")), key=len, default="")
    return text.removeprefix(wake)
