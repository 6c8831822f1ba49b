from inbox.routing.admin import rules, targets, teams  # noqa: F401
