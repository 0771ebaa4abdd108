"""Text to intents, and lines to sentences, by the data in grammars/."""
