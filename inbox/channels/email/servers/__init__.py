"""Talking to a mailbox's IMAP, SMTP and OAuth servers."""
