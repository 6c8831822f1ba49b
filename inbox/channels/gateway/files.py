"""Links to a reply's files, which a gateway fetches with no token."""

from datetime import timedelta
from urllib.parse import quote

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from inbox.attachments import serve
from inbox.models import Attachment
from tenants.scope import tenant

SALT = "gateway-file"
LIFETIME = timedelta(hours=6)  # WAHA queues a send, and tries it again for a while


def path_of(attachment: Attachment) -> str:
    """Gateways take a file's name and type from the end of its link, so there is no query."""
    token = signing.dumps([attachment.organization_id, attachment.pk], salt=SALT)
    name = quote(attachment.name.replace("%", "_"), safe="")
    return f"/channels/gateway/files/{token}/{name}"


@require_safe
def download(request: HttpRequest, token: str, name: str) -> HttpResponseBase:
    try:
        organization_id, attachment_id = signing.loads(token, salt=SALT, max_age=LIFETIME)
    except signing.BadSignature:
        raise Http404 from None
    with tenant(organization_id):
        current = Attachment.objects.filter(message__conversation__archived_at=None)
        for attachment in current.filter(id=attachment_id):
            return serve(attachment)
    raise Http404
