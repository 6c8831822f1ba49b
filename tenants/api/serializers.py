from copy import deepcopy
from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tenants.api.fields import Body, RefusesUnknownFields, Text, id_field
from tenants.models import ApiKey, Classification, Organization, Outage, Role, Site
from tenants.models.organization import validate_slug
from tenants.models.setting_values import MAX_PERIODS_A_DAY, Weekday, validate_weekday_hours
from tenants.models.settings import SETTING_NAMES

_TIME = {"type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$"}
_PERIOD = {"type": "array", "items": _TIME, "minItems": 2, "maxItems": 2}
_DAY = {"type": "array", "items": _PERIOD, "maxItems": MAX_PERIODS_A_DAY}


@extend_schema_field(
    {
        "type": "object",
        "properties": dict.fromkeys(Weekday.values, _DAY),
        "additionalProperties": False,
    }
)
class WeekdayHours(serializers.JSONField):
    pass


class SettingsSerializer(RefusesUnknownFields, serializers.ModelSerializer[Organization]):
    weekday_hours = WeekdayHours(
        required=False,
        validators=[validate_weekday_hours],
        help_text='Days whose hours are not the usual ones, as {"sat": [["09:00", "13:00"]]}.',
    )

    class Meta:
        model = Organization
        fields = SETTING_NAMES

    _derived: ClassVar[dict[str, Any]] = {}

    def get_fields(self) -> dict[str, Any]:
        """Deriving this many fields from the model takes far longer than copying them."""
        if not self._derived:
            self._derived.update(super().get_fields())
        return deepcopy(self._derived)


class ListedModelSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="A value for the setting `agent_model`.")
    is_available = serializers.BooleanField(help_text="False while its provider has no key.")


class ModelListSerializer(serializers.Serializer[Any]):
    results = ListedModelSerializer(many=True)


class SiteSerializer(Body, serializers.ModelSerializer[Site]):
    slug = serializers.CharField(max_length=50, validators=[validate_slug])
    name = Text(max_length=200, required=False)

    class Meta:
        model = Site
        fields = ["id", "slug", "name"]


class NewKeySerializer(RefusesUnknownFields):
    name = Text(max_length=100)
    role = serializers.ChoiceField(Role.values)
    classifications = serializers.ListField(
        child=serializers.ChoiceField(Classification.values),
        max_length=20,
        default=[Classification.PUBLIC.value],
    )
    sites = serializers.ListField(
        child=serializers.CharField(max_length=50),
        min_length=1,
        max_length=200,
        allow_null=True,
        required=False,
        help_text="Site slugs. Left out, the key reaches the same sites as the one that makes it.",
    )
    team_ids = serializers.ListField(
        child=id_field(),
        min_length=1,
        max_length=100,
        allow_null=True,
        required=False,
        help_text="Limits an operator's key to these teams' conversations.",
    )


class KeySerializer(serializers.ModelSerializer[ApiKey]):
    sites = serializers.SerializerMethodField()

    class Meta:
        model = ApiKey
        fields = [
            "id",
            "name",
            "prefix",
            "role",
            "classifications",
            "sites",
            "team_ids",
            "created_at",
            "last_used_at",
        ]

    def get_sites(self, key: ApiKey) -> list[str] | None:
        return None if key.site_ids is None else [site.slug for site in key.sites()]


class CreatedKeySerializer(KeySerializer):
    key = serializers.SerializerMethodField(help_text="Shown this once.")
    account_id = serializers.IntegerField(source="organization_id", help_text="For a gateway.")

    class Meta(KeySerializer.Meta):
        fields = [*KeySerializer.Meta.fields, "key", "account_id"]

    def get_key(self, key: Any) -> str:
        return str(self.context["secret"])


class OutageSerializer(serializers.ModelSerializer[Outage]):
    class Meta:
        model = Outage
        fields = ["id", "kind", "name", "failures", "since", "retry_at"]
