"""Vosk, the Kaldi-based recogniser. Several of its calls kill the process, so all of them are in here."""
