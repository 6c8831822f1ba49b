"""Custom attribute definitions, which WAHA sets up before anything else."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.channels.gateway import requests
from inbox.channels.gateway.base import AccountView
from inbox.models import AttributeDefinition
from tenants.errors import Conflict, NotFound

MAX_DEFINITIONS = 100
MODEL_NAMES = ("conversation_attribute", "contact_attribute")


class DefinitionView(AccountView):
    def ours(self) -> QuerySet[AttributeDefinition]:
        return AttributeDefinition.objects.filter(organization_id=self.key.organization_id)


class Definitions(DefinitionView):
    def get(self, request: Request, **path: Any) -> Response:
        listed = self.ours().order_by("id")
        if model := self.query(requests.DefinitionModel).get("attribute_model"):
            listed = listed.filter(model=requests.ATTRIBUTE_MODELS[model])
        return Response([_shape(each) for each in listed])

    def post(self, request: Request, **path: Any) -> Response:
        body = self.body(requests.NewDefinition)
        if self.ours().count() >= MAX_DEFINITIONS:
            raise Conflict("too_many", _("There are too many attributes."))
        definition, _is_new = self.ours().update_or_create(
            organization_id=self.key.organization_id,
            key=body.pop("attribute_key"),
            model=requests.ATTRIBUTE_MODELS[body.pop("attribute_model", "0")],
            defaults={"description": body},
        )
        return Response(_shape(definition))


class OneDefinition(DefinitionView):
    def patch(self, request: Request, id: int, **path: Any) -> Response:
        for definition in self.ours().filter(id=id):
            definition.description |= self.body(requests.Definition)
            definition.save()
            return Response(_shape(definition))
        raise NotFound


def _shape(definition: AttributeDefinition) -> dict[str, Any]:
    named = {"attribute_key": definition.key, "attribute_model": MODEL_NAMES[definition.model]}
    return {"id": definition.pk, **named, **definition.description}
