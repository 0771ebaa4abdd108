"""Downloads and builds the models once, before two test runs at a time would both do so."""

from tests.support import vosk_model
from voice_mia.hearing import engines
from voice_mia.hearing.voiceprints import installing

if __name__ == "__main__":
    engines.load("whisper", None, "en", print)
    installing.fetch(print)
    vosk_model.models()
