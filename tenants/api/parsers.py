from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser, MultiPartParser

from tenants.lib.form_limits import form_limits

MAX_JSON_DEPTH = 20


class BoundedJSONParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        too_deep = ParseError(
            _("The JSON is nested too deeply: the limit is %(limit)d levels.")
            % {"limit": MAX_JSON_DEPTH},
            code="too_deep",
        )
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise too_deep from None
        if not isinstance(data, dict):
            raise ParseError(_("The body must be a JSON object."))
        if _is_too_deep(data):
            raise too_deep
        return data


class BoundedFormParser(MultiPartParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        with form_limits():
            return super().parse(*args, **kwargs)


def _is_too_deep(data: dict[str, Any]) -> bool:
    level: list[Any] = [data]
    for _depth in range(MAX_JSON_DEPTH):
        groups = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for group in groups for child in group if isinstance(child, dict | list)]
    return bool(level)
