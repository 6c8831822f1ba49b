from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.accounts import links
from tenants.accounts.invitation_mail import mail_invitation
from tenants.accounts.link_views import address_of
from tenants.admin.grants import RIGHTS, GrantAdmin, RightsForm
from tenants.admin_base import member_of
from tenants.errors import Refused
from tenants.lib import mail
from tenants.models import Classification, Invitation, Role


class InvitationForm(RightsForm):
    class Meta:
        help_texts = {"email": _("They will log in with it. No e-mail is sent: you get a link.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if mail.is_on() and "email" in self.fields:
            self.fields["email"].help_text = _(
                "The invitation goes to it, and they log in with it."
            )

    def clean_email(self) -> str:
        email = self.cleaned_data["email"].lower()
        try:
            links.require_newcomer(self.member.organization_id, email)
        except Refused as error:
            self.add_error("email", error.message)
        return email


@admin.register(Invitation)
class InvitationAdmin(GrantAdmin):
    introduction = _(
        "Links that nobody has used yet. Delete one to cancel it, or invite the same address "
        "again for a new link."
    )
    add_label = _("Invite someone")
    allowed = frozenset({"view", "add", "delete"})
    form = InvitationForm
    shown_once_template = "admin/tenants/invitation_made.html"
    list_display = ["email", "role", "site_names", "classification_names", "expires_at"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return super().get_queryset(request).filter(expires_at__gt=timezone.now())

    def get_fields(self, request: HttpRequest, obj: Invitation | None = None) -> Any:
        return self.list_display if obj else ["email", *RIGHTS]

    def get_readonly_fields(self, request: HttpRequest, obj: Invitation | None = None) -> Any:
        return self.list_display if obj else []

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        if "first" in request.GET:
            return {"role": Role.ADMIN, "classifications": Classification.values}
        return {}

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.made, obj.token = links.invite(obj.email, form.rights, by=member_of(request))

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        page = self.show_once(
            request,
            title=_("Invitation for %(email)s") % {"email": obj.email},
            secret=address_of(request, "join", obj.token),
            expires_at=obj.made.expires_at,
        )

        def send() -> None:
            assert page.context_data
            page.context_data["mailing"] = mail_invitation(obj.made)

        # Django calls this inside the transaction, and renders the page after it.
        if mail.is_on():
            transaction.on_commit(send)
        return page

    def delete_model(self, request: HttpRequest, obj: Invitation) -> None:
        links.cancel_invitation(obj, actor=member_of(request).actor)
