"""A form that is sent twice, as by a double click, acts once and gets the same answer twice.

Django masks the CSRF token anew for each page. So two requests with the same token, address and
values are one form sent twice, and no form needs a field of its own for this.
"""

import base64
import functools
import hashlib
import json
import time
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from cryptography.fernet import Fernet
from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.contrib.messages.storage.cookie import MessageDecoder, MessageEncoder
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from tenants.models import Submission
from tenants.scope import current_organization_id

MEMORY = timedelta(minutes=5)
PATIENCE_SECONDS = 30
POLL_SECONDS = 0.05

View = Callable[..., Any]


def is_from_a_page(request: HttpRequest) -> bool:
    """A script may send one token many times over, and mean each of them."""
    return bool(request.POST.get("csrfmiddlewaretoken")) and "HX-Request" not in request.headers


def once(view: View) -> View:
    """For a view inside an organization that acts and then redirects, or shows an admin page."""

    @functools.wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not is_from_a_page(request):
            return view(request, *args, **kwargs)
        digest, cipher = _identify(request)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            submission, is_first = _claim(request, digest)
            if is_first:
                return _run(lambda: view(request, *args, **kwargs), request, submission, cipher)
            if submission.answer:
                return _replay(request, cipher.decrypt(submission.answer))
            time.sleep(POLL_SECONDS)
        return render(request, "accounts/still_working.html", status=HTTPStatus.ACCEPTED)

    return guarded


def forgives_old_token(destination: Callable[[HttpRequest], str | None]) -> Callable[[View], View]:
    """For a view that changes the CSRF token, so that its repeat fails the check.

    If `destination` finds the work already done, it says where to go instead of the error page.
    """

    def decorate(view: View) -> View:
        protected = csrf_protect(view)

        @functools.wraps(view)
        def guarded(request: HttpRequest) -> Any:
            response = protected(request)
            if response.status_code == HTTPStatus.FORBIDDEN and (url := destination(request)):
                return redirect(url)
            return response

        return csrf_exempt(guarded)

    return decorate


def _identify(request: HttpRequest) -> tuple[str, Fernet]:
    """The answer may hold a secret, so its key comes from the request, which is not stored."""
    files = [(file.name, _digest(file)) for _name, each in request.FILES.lists() for file in each]
    sent = json.dumps([request.user.pk, request.get_full_path(), [*request.POST.lists()], files])
    digest = salted_hmac("submission.digest", sent, algorithm="sha256").hexdigest()
    key = salted_hmac("submission.key", sent, algorithm="sha256").digest()
    return digest, Fernet(base64.urlsafe_b64encode(key))


def _digest(file: Any) -> str:
    digest = hashlib.file_digest(file.open().file, "sha256").hexdigest()
    file.seek(0)
    return digest


def _claim(request: HttpRequest, digest: str) -> tuple[Submission, bool]:
    unwanted = Q(created_at__lt=timezone.now() - MEMORY)
    if request.user.pk:  # after another form, the first one again is no slip of the hand
        unwanted |= Q(user_id=request.user.pk) & ~Q(digest=digest) & ~Q(answer="")
    Submission.objects.filter(unwanted).delete()
    return Submission.objects.get_or_create(
        organization_id=current_organization_id() or 0,
        digest=digest,
        defaults={"user_id": request.user.pk},
    )


def _run(view: View, request: HttpRequest, submission: Submission, cipher: Fernet) -> Any:
    claimed = Submission.objects.filter(id=submission.pk)
    session_key, answer = request.session.session_key, None
    try:
        response = view()
        answer = _answer_in(request, response, session_key)
    finally:
        if answer:
            claimed.update(answer=cipher.encrypt(answer).decode())
        else:
            claimed.delete()  # nothing was done, so a repeat may try for itself
    return response


def _answer_in(request: HttpRequest, response: Any, old_session_key: str | None) -> bytes | None:
    answer: dict[str, Any]
    if isinstance(response, HttpResponseRedirect):
        # JSON takes no text that is still to be translated.
        told = [Message(m.level, str(m), m.extra_tags) for m in messages.get_messages(request)]
        answer = {"url": response.url, "messages": told}
        _tell(request, answer["messages"])  # reading them took them off the queue
    elif isinstance(response, TemplateResponse) and not (response.context_data or {}).get("errors"):
        answer = {"page": response.render().text}
    else:
        return None
    if request.session.session_key not in (None, old_session_key):
        request.session.save()
        answer["session_key"] = request.session.session_key
    return json.dumps(answer, cls=MessageEncoder).encode()


def _replay(request: HttpRequest, stored: bytes) -> HttpResponse:
    """The browser may have dropped the first response, and its cookies with it."""
    answer = json.loads(stored, cls=MessageDecoder)
    if "session_key" in answer:
        request.session = type(request.session)(answer["session_key"])
        request.session.modified = True
    if "page" in answer:
        return HttpResponse(answer["page"])
    list(messages.get_messages(request))  # if it kept them, they must not show twice
    _tell(request, answer["messages"])
    return HttpResponseRedirect(answer["url"])


def _tell(request: HttpRequest, notices: list[Any]) -> None:
    for notice in notices:
        messages.add_message(request, notice.level, notice.message, notice.extra_tags or "")
