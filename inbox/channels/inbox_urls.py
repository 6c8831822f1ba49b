"""The buttons and frames of channels' templates. They need a login, so they live under /inbox/."""

from django.urls import path

from inbox.access import conversation_for
from inbox.channels import operators
from inbox.channels.email import signing_in
from inbox.channels.email import views as mail
from inbox.live.events import announce
from inbox.views.commands import command
from tenants.lib.text import storable
from tenants.middleware import MemberRequest

BLANK_PREFIX = "blank."


def blanks_in(request: MemberRequest) -> dict[str, str]:
    return {
        name.removeprefix(BLANK_PREFIX): value
        for name, value in request.POST.dict().items()
        if name.startswith(BLANK_PREFIX)
    }


@command
def retry_message(request: MemberRequest, conversation_id: int, message_id: int) -> None:
    operators.retry(request.member, conversation_id, message_id)


@command
def send_template(request: MemberRequest, conversation_id: int) -> None:
    form = request.POST.dict()
    operators.send_template(
        request.member,
        conversation_id,
        form.get("name", ""),
        form.get("language", ""),
        blanks_in(request),
        storable(form.get("external_id", ""))[:255],
        request.FILES.get("file"),
    )


@command
def refresh_templates(request: MemberRequest, conversation_id: int) -> None:
    operators.templates_for(request.member, conversation_id, afresh=True)
    announce(conversation_for(request.member, conversation_id))


urlpatterns = [
    path("<int:conversation_id>/retry/<int:message_id>/", retry_message, name="retry_message"),
    path("<int:conversation_id>/send-template/", send_template, name="send_template"),
    path("<int:conversation_id>/refresh-templates/", refresh_templates, name="refresh_templates"),
    path("<int:conversation_id>/original/<int:message_id>/", mail.original, name="original_mail"),
    path("mailboxes/<int:account_id>/sign-in/", signing_in.start, name="mailbox_sign_in"),
    path("mailboxes/signed-in/", signing_in.finish, name="mailbox_signed_in"),
]
