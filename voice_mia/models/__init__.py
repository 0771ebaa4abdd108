"""Gets the models onto the disk, and loads them."""
