"""Bringing contacts and history in from elsewhere."""
