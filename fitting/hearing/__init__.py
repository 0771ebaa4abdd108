"""Fits the weights in voice_mia/hearing/whisper/weights/. docs/performance.md has the method."""
