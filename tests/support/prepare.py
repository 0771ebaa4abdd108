"""Downloads and builds the models once, before two test runs at a time would both do so."""

from tests.support import vosk_model
from voice_mia.models import engines, voiceprints

if __name__ == "__main__":
    engines.load("whisper", None, "en", print)
    voiceprints.fetch(print)
    vosk_model.models()
