"""From sentences to sound: synthesis, its cache, and playback that can be stopped at once."""
