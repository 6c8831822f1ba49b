from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from inbox.access import conversation_for
from inbox.models import Notification, Way
from inbox.notifications import actions, wording
from inbox.notifications.choices import change_choices, choices_of, occasions_for
from inbox.notifications.forms import ChoicesForm, SeeAllForm, SubscriptionForm
from inbox.notifications.mentions import offered_for
from inbox.notifications.push import subscriptions
from inbox.views import address
from inbox.views.commands import command
from tenants.accounts.sessions import is_working_in, organizations_open_to
from tenants.accounts.views import member_required
from tenants.errors import NotFound, Refused, error_body
from tenants.lib import mail
from tenants.middleware import MemberRequest

LISTED = 50
COLLEAGUES_OFFERED = 8
# A page that wakes up after longer than this shows the bell's count, and no alert.
FRESH = timedelta(minutes=5)


@require_safe
@member_required
def listing(request: MemberRequest) -> HttpResponse:
    """Unseen ones come first, so that none is pushed out of the list by those that were seen."""
    theirs = Notification.objects.visible_to(request.member).filter(is_listed=True).in_full()
    unseen = list(theirs.unseen()[:LISTED])
    seen = theirs.exclude(seen_at=None)[: LISTED - len(unseen)]
    rows = [(each, wording.sentence_of(each)) for each in [*unseen, *seen]]
    return render(request, "notifications/list.html", {"rows": rows, "unseen": unseen})


@require_safe
@member_required
def alert(request: MemberRequest) -> HttpResponse:
    """What a push would have said, for an open page whose browser has no Web Push."""
    member = request.member
    news = Notification.objects.filter(
        id__gt=address.number(request, "after"),
        occasion__in=occasions_for(member, Way.PUSH),
        created_at__gt=timezone.now() - FRESH,
    )
    newest = list(news.visible_to(member).unseen().in_full()[:LISTED])
    return JsonResponse({"alert": wording.alert_of(member, newest) if newest else None})


@command
def see_all(request: MemberRequest) -> None:
    actions.see_all(request.member, **SeeAllForm(request.POST).cleaned_or_refused())


@command
def see_conversation(request: MemberRequest, conversation_id: int) -> None:
    actions.see_conversation(request.member, conversation_for(request.member, conversation_id).pk)


@require_safe
@member_required
def follow(request: MemberRequest, slug: str) -> HttpResponse:
    """Where pushes and mails lead."""
    if is_working_in(request, slug):
        id = address.number(request, "conversation")
        return redirect("conversation", id) if id else redirect("inbox")
    for organization in organizations_open_to(request.user):
        if organization.slug == slug:
            message = _("That notification is from %(name)s. Switch to it, and look at the bell.")
            messages.info(request, message % {"name": organization.name})
            return redirect("profile")
    raise NotFound


@member_required
def choices(request: MemberRequest) -> HttpResponse:
    member = request.member
    form = ChoicesForm(request.POST if request.method == "POST" else None, choices_of(member))
    if form.is_valid():
        change_choices(member, form.chosen(), actor=member.actor)
        messages.success(request, _("Your choices were saved."))
        return redirect("notification_choices")
    context = {
        "form": form,
        "ways": Way.labels,
        "sends_mail": mail.is_on(),
        "minutes": actions.MAIL_DELAY // timedelta(minutes=1),
    }
    return render(request, "notifications/choices.html", context)


@require_POST
@member_required
def subscribe(request: MemberRequest) -> HttpResponse:
    try:
        fields = SubscriptionForm(request.POST).cleaned_or_refused()
        is_new = subscriptions.subscribe(request.member, _session_key(request), **fields)
    except Refused as refusal:
        body = error_body(refusal.code, refusal.message, refusal.field)
        return JsonResponse(body, status=refusal.status)
    return HttpResponse(status=201 if is_new else 204)


@command
def unsubscribe(request: MemberRequest) -> None:
    subscriptions.unsubscribe(request.member, _session_key(request))


@require_safe
@member_required
def mentionable(request: MemberRequest, conversation_id: int) -> HttpResponse:
    conversation = conversation_for(request.member, conversation_id)
    # With its spaces: the one after a whole name is what closes the list.
    options = offered_for(request.GET.get("typed", ""), conversation, request.member)
    return render(
        request, "notifications/colleagues.html", {"options": options[:COLLEAGUES_OFFERED]}
    )


def _session_key(request: MemberRequest) -> str:
    assert request.session.session_key
    return request.session.session_key
