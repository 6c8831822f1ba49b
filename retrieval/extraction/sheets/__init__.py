"""Spreadsheets, read as they show on the screen."""
