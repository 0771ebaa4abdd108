"""A Wyoming service, which Home Assistant uses as both its recogniser and its conversation agent."""
