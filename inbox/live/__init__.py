"""Keeping open pages up to date over WebSockets."""
