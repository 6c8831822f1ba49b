from inbox.privacy.admin import archive, people  # noqa: F401
