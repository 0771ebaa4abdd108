"""A page to glance at. It only shows: nothing here can change the game."""
