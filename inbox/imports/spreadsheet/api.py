from typing import Any

from django.core.files.base import ContentFile
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.imports.spreadsheet.importing import IN_A_REQUEST, import_contacts_as
from tenants.api.base import ApiView
from tenants.api.fields import LeavesOutNulls, Text
from tenants.api.parsers import BoundedFormParser, BoundedJSONParser
from tenants.errors import Refused


class ContactFileSerializer(LeavesOutNulls):
    alternatives = (("text",), ("file",))

    text = Text(required=False, trim_whitespace=False, help_text="The CSV, unless with a file.")
    file = serializers.FileField(
        required=False, help_text=f"CSV: {IN_A_REQUEST.rows} rows, {IN_A_REQUEST.megabytes} MB."
    )
    dry_run = serializers.BooleanField(default=False, help_text="Count, and change nothing.")


class RowProblemSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    message = serializers.CharField()
    skipped = serializers.BooleanField(help_text="If not, the row came in without that value.")


class ContactImportSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    skipped = serializers.IntegerField()
    problems = RowProblemSerializer(many=True)


class ImportView(ApiView):
    serializer_class = ContactImportSerializer
    parser_classes = [BoundedJSONParser, BoundedFormParser]

    @extend_schema(request=ContactFileSerializer, responses=ContactImportSerializer)
    def post(self, request: Request) -> Response:
        """Adds the contacts of a CSV file, and doubles nobody. It needs a key of every site."""
        body = self.body(ContactFileSerializer)
        if "file" not in body and "text" not in body:
            raise Refused("required", _("Choose a CSV file."), "file")
        file = body.get("file") or ContentFile(body["text"].encode("utf-8-sig"))
        result = import_contacts_as(self.key, file, dry_run=body["dry_run"])
        return self.one(result.counts | {"problems": result.problems})


routes = [("contacts/import", ImportView.as_view())]
