"""Django's limits on a form, as refusals that name the limit instead of a setting."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http.multipartparser import MultiPartParserError
from django.utils.translation import gettext as _

from tenants.errors import Refused, TooLarge


@contextmanager
def form_limits() -> Iterator[None]:
    try:
        yield
    except (TooManyFieldsSent, TooManyFilesSent):
        raise too_many_parts() from None
    except RequestDataTooBig:
        raise too_much_data() from None
    except MultiPartParserError:
        raise Refused("parse_error", _("The form could not be read.")) from None


def too_much_data() -> TooLarge:
    message = _("The body is too large: the limit is %(limit)d MB, except for files.")
    megabytes = (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) // 2**20
    return TooLarge("too_large", message % {"limit": megabytes})


def too_many_parts() -> Refused:
    message = _("A request may have %(fields)d fields and %(files)d files.") % {
        "fields": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS,
        "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return Refused("too_many_parts", message)
