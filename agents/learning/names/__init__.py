"""Finds the words that name a person, by where they stand in a conversation."""
