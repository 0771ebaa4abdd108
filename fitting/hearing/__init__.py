"""Fits the weights in voice_mia/hearing/whisper/weights/. docs/hearing.md has the method."""
