"""The running stack's speed and memory, each beside its baseline."""
