"""One JSON object a line, with no words of customers and no secrets."""

import logging
import re
import sys
import traceback
from typing import Any

import structlog
from structlog.typing import EventDict, ExcInfo, Processor

ROUTINE = logging.DEBUG
NOTABLE = logging.INFO

# Paths whose rest is their only secret.
SECRET_PATH = re.compile(r"(/channels/email/|/channels/gateway/files/|/public/api/v1/inboxes/).+")
OUR_LOGGERS = ("agents", "config", "inbox", "retrieval", "tenants", "django_structlog")
# Other exceptions may quote the row, the request body or the prompt that caused them.
ERRORS_SAFE_TO_QUOTE = {"OSError", "OperationalError", "RedisError", "ModelUnavailable"}


def _describe_exception(exc_info: ExcInfo) -> list[dict[str, Any]]:
    chain: list[dict[str, Any]] = []
    error: BaseException | None = exc_info[1]
    while error and len(chain) < 5:
        kinds = {kind.__name__ for kind in type(error).__mro__}
        frames = traceback.extract_tb(error.__traceback__)
        chain.append(
            {
                "type": f"{type(error).__module__}.{type(error).__name__}",
                "message": str(error).partition("\n")[0] if kinds & ERRORS_SAFE_TO_QUOTE else None,
                "frames": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames],
            }
        )
        error = error.__cause__ or error.__context__
    return chain


def _drop_user_text(logger: Any, method: str, event: EventDict) -> EventDict:
    if "request" in event:
        event["request"] = str(event["request"]).partition("?")[0]
        event["request"] = SECRET_PATH.sub(r"\1…", event["request"])
        if event["request"].endswith(" /healthz"):
            raise structlog.DropEvent  # asked all the time, and a 503 there is an answer
    if "exception" in event:
        event.pop("error", None)
    return event


def configure(level: str) -> dict[str, Any]:
    """Sets structlog up and returns Django's LOGGING, so both write the same format."""
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.stdlib.add_logger_name,
        structlog.stdlib.add_log_level,
        structlog.processors.ExceptionRenderer(_describe_exception),
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *shared,
            _drop_user_text,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "json": {
                "()": structlog.stdlib.ProcessorFormatter,
                "processor": structlog.processors.JSONRenderer(),
                "foreign_pre_chain": shared,
            }
        },
        "handlers": {
            "stderr": {"class": "logging.StreamHandler", "formatter": "json", "stream": sys.stderr}
        },
        # Libraries log request bodies and URLs below WARNING, so they never get lower.
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            **{name: {"level": level} for name in OUR_LOGGERS},
            "django": {"handlers": [], "level": "WARNING"},
            # django-structlog reports these failures too, without the exception's text.
            "django.request": {"level": "CRITICAL"},
            "celery.app.trace": {"level": "CRITICAL"},
            "psycopg.pool": {"level": "ERROR"},
        },
    }
