from django.utils.translation import gettext as _


def error_body(code: str, message: str, field: str | None = None) -> dict[str, object]:
    """The one shape of a refusal in JSON."""
    return {"error": {"code": code, "message": message, "field": field}}


class Refused(Exception):
    """An action that cannot be done, with a message for whoever asked."""

    status = 400

    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.field = code, message, field


class Forbidden(Refused):
    status = 403


class NotFound(Refused):
    """Also for what exists outside the caller's reach, which must look the same."""

    status = 404

    def __init__(self, message: str = "", field: str | None = None) -> None:
        super().__init__("not_found", message or _("Not found."), field)


class Conflict(Refused):
    status = 409


class TooLarge(Refused):
    status = 413


class Unavailable(Refused):
    status = 503
