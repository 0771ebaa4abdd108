"""Several accounts of the game, and the one decision that is made on them."""
