"""The baseline for intake: Django with no middleware, and one view that makes one INSERT."""

import json
import os

from django.conf import settings
from django.core.asgi import get_asgi_application
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.urls import path
from psycopg.conninfo import conninfo_to_dict


def insert(request: HttpRequest) -> JsonResponse:
    with connection.cursor() as cursor:
        text = json.loads(request.body)["text"]
        cursor.execute("INSERT INTO bare (text) VALUES (%s) RETURNING id", [text])
        return JsonResponse({"id": cursor.fetchone()[0]}, status=201)


urlpatterns = [path("api/v1/messages", insert)]

_database = conninfo_to_dict(os.environ["BARE_DATABASE_URL"])
settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.postgresql",
            "NAME": _database.pop("dbname"),
            "OPTIONS": {**_database, "pool": {"min_size": 16}},
        }
    },
)
application = get_asgi_application()
