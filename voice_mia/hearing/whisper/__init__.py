"""Whisper on ONNX Runtime, scoring the phrases of the grammar on a short window."""
