"""What the chat's page asks for on its visitor's behalf."""

from dataclasses import asdict

from django.http import FileResponse, HttpRequest, JsonResponse
from django.views.decorators.http import require_GET, require_POST

from inbox import attachments
from inbox.chat import actions, signing_in
from inbox.chat.feed import page_of
from inbox.chat.forms import ContactForm, MessageForm, PageForm, RatingForm, SeenForm
from inbox.chat.requests import for_visitor, preferred_language
from inbox.chat.status import status_of
from inbox.chat.visitors import TOKEN, NoToken, Visitor
from inbox.contacts.pages import read_page
from inbox.models import Attachment
from tenants.errors import NotFound


@for_visitor
@require_GET
def messages(request: HttpRequest, visitor: Visitor) -> JsonResponse:
    cursors = PageForm(request.GET).checked()
    # Read first, so that "resolved" or the end of "writing" never comes ahead of its message.
    status = asdict(status_of(visitor))
    return JsonResponse({**page_of(visitor, **cursors), **status})


@for_visitor
@require_POST
def send(request: HttpRequest, visitor: Visitor) -> JsonResponse:
    given = MessageForm(request.POST).checked()
    files = request.FILES.getlist("files")
    page = read_page(given["page_url"], given["page_title"])  # a bad one must not lose the message
    send = actions.ask_for_person if given["wants_person"] else actions.send
    message, is_new = send(visitor, given["client_id"], given["text"], files, page)
    return JsonResponse({"id": message.pk}, status=201 if is_new else 200)


@for_visitor
@require_POST
def sign_in(request: HttpRequest, visitor: Visitor) -> JsonResponse:
    if not visitor.is_signed_in:
        raise NoToken
    token, address = request.POST.get("anonymous", ""), request.META["REMOTE_ADDR"]
    anonymous = Visitor.holding(token, visitor.site, address) if TOKEN.fullmatch(token) else None
    signing_in.sign_in(visitor, anonymous)
    return JsonResponse({})


@for_visitor
@require_POST
def seen(request: HttpRequest, visitor: Visitor) -> JsonResponse:
    actions.see(visitor, SeenForm(request.POST).checked()["through"])
    return JsonResponse({})


@for_visitor
@require_POST
def leave_contact(request: HttpRequest, visitor: Visitor) -> JsonResponse:
    language = visitor.site.organization.language
    details = ContactForm(request.POST).details(language, preferred_language(request))
    actions.leave_contact(visitor, details)
    return JsonResponse({})


@for_visitor
@require_POST
def rate(request: HttpRequest, visitor: Visitor) -> JsonResponse:
    given = RatingForm(request.POST).checked()
    actions.rate(visitor, given["conversation"], given["rating"], given["comment"])
    return JsonResponse({})


@for_visitor
@require_GET
def attachment(request: HttpRequest, visitor: Visitor, attachment_id: int) -> FileResponse:
    for found in Attachment.objects.filter(id=attachment_id, message__in=visitor.messages()):
        return attachments.serve(found)
    raise NotFound
