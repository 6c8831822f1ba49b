"""Telling members what concerns them: in the inbox, on their devices and by e-mail."""
