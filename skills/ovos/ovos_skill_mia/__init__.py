"""The OpenVoiceOS skill. It knows voice-mia only as a command that prints JSON."""
