from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tenants import actions
from tenants.access import require_classifications, require_every_site, site_for
from tenants.api.base import ApiView
from tenants.api.logo import LogoView
from tenants.api.serializers import (
    CreatedKeySerializer,
    KeySerializer,
    ModelListSerializer,
    NewKeySerializer,
    OutageSerializer,
    SettingsSerializer,
    SiteSerializer,
)
from tenants.errors import NotFound
from tenants.models import ApiKey, Outage, Provider, Role
from tenants.models.model_list import listed_models
from tenants.models.model_profile import LOCAL_MODEL
from tenants.models.provider_key import has_key


class SettingsView(ApiView):
    serializer_class = SettingsSerializer
    pagination_class = None

    def get(self, request: Request) -> Response:
        """The organization's settings."""
        return self.one(self.key.organization)

    def patch(self, request: Request) -> Response:
        """Changes the settings given, or none of them if one is refused."""
        values = self.body(SettingsSerializer, partial=True)
        actions.check_settings_change(self.key, values)
        actions.change_settings(self.key.organization, values, actor=self.key.actor)
        return self.one(self.key.organization)


class ModelsView(ApiView):
    serializer_class = ModelListSerializer
    pagination_class = None

    def get(self, request: Request) -> Response:
        """The models that the admin lists. Any other gemini:NAME or openai:NAME may be set too."""
        available = {LOCAL_MODEL: True}
        for provider in Provider:
            names = listed_models(provider, self.key.organization.agent_model)
            available |= dict.fromkeys(names, has_key(provider))
        results = [{"name": name, "is_available": each} for name, each in available.items()]
        return self.one({"results": results})


class OutagesView(ApiView):
    serializer_class = OutageSerializer

    @extend_schema(responses=OutageSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The models, tools, webhooks and channels that are paused because they keep failing."""
        return self.page(Outage.objects.visible_to(self.key))


class SitesView(ApiView):
    serializer_class = SiteSerializer
    read_role = Role.CLIENT

    @extend_schema(responses=SiteSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The sites that this key reaches."""
        return self.page(self.key.sites())

    @extend_schema(responses={201: SiteSerializer})
    def post(self, request: Request) -> Response:
        """Adds a site."""
        require_every_site(self.key)
        body = self.body(SiteSerializer)
        slug, name = body["slug"], body.get("name", body["slug"])
        site = actions.create_site(
            self.key.organization, slug=slug, name=name, actor=self.key.actor
        )
        return self.one(site, 201)


def _keys_within(key: ApiKey) -> QuerySet[ApiKey]:
    return ApiKey.within(key).filter(revoked_at=None)


class KeysView(ApiView):
    serializer_class = KeySerializer

    @extend_schema(responses=KeySerializer(many=True))
    def get(self, request: Request) -> Response:
        """The keys in use that reach no further than this one."""
        return self.page(_keys_within(self.key))

    @extend_schema(request=NewKeySerializer, responses={201: CreatedKeySerializer})
    def post(self, request: Request) -> Response:
        """Makes a key. It cannot reach further than the key that makes it."""
        body = self.body(NewKeySerializer)
        require_classifications(self.key, body["classifications"], "classifications")
        site_ids = [site_for(self.key, slug, "sites").pk for slug in body.pop("sites", None) or []]
        key, secret = actions.create_key(
            self.key.organization,
            site_ids=sorted(set(site_ids)) or self.key.site_ids,
            actor=self.key.actor,
            **body,
        )
        return Response(CreatedKeySerializer(key, context={"secret": secret}).data, 201)


class KeyView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Revokes a key at once."""
        key = _keys_within(self.key).filter(id=id).first()
        if key is None:
            raise NotFound
        actions.revoke_key(key, actor=self.key.actor)
        return Response(status=204)


routes = [
    ("settings", SettingsView.as_view()),
    ("logo", LogoView.as_view()),
    ("models", ModelsView.as_view()),
    ("outages", OutagesView.as_view()),
    ("sites", SitesView.as_view()),
    ("keys", KeysView.as_view()),
    ("keys/<int:id>", KeyView.as_view()),
]
