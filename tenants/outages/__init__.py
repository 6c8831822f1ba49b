"""External services that keep failing: not waiting for them, and telling the admins."""
