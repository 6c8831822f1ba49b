"""A transactional outbox: what must be sent is a row, written with the change behind it."""
