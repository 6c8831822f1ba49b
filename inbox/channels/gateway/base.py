"""Who may call a gateway's routes."""

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.request import Request

from inbox.channels.arrivals import note_heard_from
from inbox.models import Channel, ChannelAccount
from tenants.api.authentication import KeyAuthentication, rate_of_keys
from tenants.api.base import ApiView
from tenants.api.parsers import BoundedFormParser, BoundedJSONParser
from tenants.errors import Forbidden, NotFound
from tenants.models import Role
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant


class TokenAuthentication(KeyAuthentication):
    def secret_in(self, request: HttpRequest) -> str | None:
        # With underscores or with hyphens, the header arrives under this name. Given both, twice.
        token = request.META.get("HTTP_API_ACCESS_TOKEN", "").partition(",")[0].strip()
        return token or super().secret_in(request)


class GatewayView(ApiView):
    schema = None  # these routes are Chatwoot's, and stay out of our API's reference
    parser_classes = [BoundedJSONParser, BoundedFormParser]

    def heard_from(self, inbox: ChannelAccount) -> None:
        note_heard_from(inbox)
        origin = self.request.build_absolute_uri("/").rstrip("/")
        if inbox.origin != origin:
            ChannelAccount.objects.filter(id=inbox.pk).update(origin=origin)


class AccountView(GatewayView):
    """Under /api/v1/accounts/{account_id}, with a gateway's key."""

    authentication_classes = [TokenAuthentication]
    read_role = write_role = Role.GATEWAY

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if self.key.role != Role.GATEWAY:
            message = _("This needs a key with the role %(role)s.") % {"role": Role.GATEWAY.value}
            raise Forbidden("wrong_role", message)
        if self.kwargs["account_id"] != self.key.organization_id:
            raise NotFound(field="account_id")


class InboxView(GatewayView):
    """Under /public/api/v1/inboxes/{inbox_identifier}, which is the only secret."""

    authentication_classes = []
    inbox: ChannelAccount

    def check_permissions(self, request: Request) -> None:
        for organization_id, id in across_tenants("account_by_path_key", self.kwargs["identifier"]):
            self._scope.enter_context(tenant(organization_id))
            inboxes = ChannelAccount.objects.filter(kind=Channel.GATEWAY, removed_at=None)
            if inbox := inboxes.filter(id=id).first():
                self.inbox = inbox
                rate_of_keys(settings.API_RATE).spend(f"inbox:{id}")
                note_heard_from(self.inbox)
                return
        raise NotFound

    def in_own_time_zone(self) -> timezone.override:
        return timezone.override(self.inbox.organization.time_zone)
