"""Telling an organization's own programs about messages, handoffs and resolutions."""
