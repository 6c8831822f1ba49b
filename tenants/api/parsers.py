import io
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from tenants.errors import TooLarge

MEGABYTE = 1024 * 1024
MAX_JSON_BYTES = 2 * MEGABYTE
MAX_JSON_DEPTH = 20


class BoundedJSONParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read(MAX_JSON_BYTES + 1)
        if len(body) > MAX_JSON_BYTES:
            message = _("The JSON body is too large: the limit is %(limit)d MB.")
            raise TooLarge("too_large", message % {"limit": MAX_JSON_BYTES // MEGABYTE})
        too_deep = ParseError(
            _("The JSON is nested too deeply: the limit is %(limit)d levels.")
            % {"limit": MAX_JSON_DEPTH},
            code="too_deep",
        )
        try:
            data = super().parse(io.BytesIO(body), media_type, parser_context)
        except RecursionError:
            raise too_deep from None
        if _is_too_deep(data):
            raise too_deep
        if not isinstance(data, dict):
            raise ParseError(_("The body must be a JSON object."))
        return data


def _is_too_deep(data: Any) -> bool:
    level = [data]
    for _depth in range(MAX_JSON_DEPTH):
        groups = (item.values() if isinstance(item, dict) else item for item in level if item)
        level = [
            child
            for group in groups
            if not isinstance(group, str | int | float)
            for child in group
            if isinstance(child, dict | list)
        ]
    return bool(level)
