"""What passes between hearing, language, referee and hosts. All of it is frozen data."""
