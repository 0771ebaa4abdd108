"""From an utterance to a point that lies near others of the same voice."""
