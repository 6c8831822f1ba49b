"""Replies that a visitor did not stay to see, sent to the e-mail that they left."""
