"""Channels that Balcão sends to. The modules here are shared; each folder is one channel."""
