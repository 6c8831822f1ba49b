"""Web Push, which reaches a browser through its maker’s push service."""
