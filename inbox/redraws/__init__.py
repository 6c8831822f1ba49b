"""Changed rows and counts for many open inboxes at once, so that they share the work."""
