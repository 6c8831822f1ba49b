"""Writing and editing a document's text in the admin."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from retrieval import access, actions
from retrieval.admin.audience_fields import limit_audience
from retrieval.articles.download import download_of
from retrieval.articles.rendering import preview_of
from retrieval.articles.versions import LONGEST_EDITED, editable_text, is_text_file, versions_of
from retrieval.models import MAX_TITLE_LENGTH, Document, Version
from tenants.admin_base import member_of
from tenants.errors import Conflict, Refused
from tenants.lib.text import storable
from tenants.models import Member, Site


class TextForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=MAX_TITLE_LENGTH)
    text = forms.CharField(label=_("Text"), strip=False, widget=forms.Textarea({"dir": "auto"}))
    # The revision that the page showed.
    shown = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def clean_text(self) -> str:
        text = _as_typed(self.cleaned_data["text"])
        if text.isspace():
            raise forms.ValidationError(self.fields["text"].error_messages["required"])
        if len(text) > LONGEST_EDITED:
            message = _("An article may have %(limit)d characters. Upload a longer text as a file.")
            raise forms.ValidationError(message % {"limit": LONGEST_EDITED})
        return text


class NewArticleForm(TextForm):
    classification = forms.ChoiceField(label=_("Classification"))
    site = forms.ModelChoiceField(Site.objects.none(), label=_("Site"))
    in_help_center = forms.BooleanField(label=_("Show in the help centre"), required=False)


def write(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    form = NewArticleForm(request.POST or None, label_suffix="")
    limit_audience(form, member)
    if form.is_valid():
        data = form.cleaned_data
        document = actions.put_document_as(
            member,
            actions.Upload.of_text(data["title"], data["text"]),
            classification=data["classification"],
            site_id=data["site"] and data["site"].pk,
            in_help_center=data["in_help_center"],
        )
        return _saved(request, document)
    return _editor(request, form, title=_("Write an article"))


def edit(request: HttpRequest, document_id: int) -> HttpResponse:
    member, document = member_of(request), _visible(request, document_id)
    if not access.may_change(member, document):
        raise PermissionDenied
    newest, versions = document.newest_revision(), versions_of(member, document)
    text = editable_text(newest, LONGEST_EDITED) if newest else ""
    if newest and not text and request.method != "POST":
        messages.warning(request, _("Its text is not read yet, or is too long to edit here."))
        return redirect("admin:retrieval_document_change", document.pk)
    wanted = request.GET.get("version", "")
    earlier = versions.filter(id=wanted).first() if wanted.isdecimal() else None
    initial = {"title": (earlier or document).title, "text": earlier.text if earlier else text}
    form = TextForm(
        request.POST or None, initial=initial | {"shown": newest and newest.pk}, label_suffix=""
    )
    if form.is_valid():
        try:
            return _saved(request, _save(member, document, **form.cleaned_data))
        except Refused as refusal:
            form.add_error(None, refusal.message)
            form.data = request.POST.dict() | {"shown": newest and newest.pk}
    return _editor(
        request,
        form,
        title=_("Edit the text"),
        document=document,
        from_file=newest.filename if newest and not is_text_file(newest) else "",
        versions=versions.defer("text"),
        earlier=earlier,
        reaches_more_readers=earlier and _reaches_more_readers(earlier, document),
    )


@transaction.atomic
def _save(member: Member, document: Document, title: str, text: str, shown: int | None) -> Document:
    newest = access.lock_for_change(member, document.pk).newest_revision()
    if newest and newest.pk != shown:
        message = _(
            "Someone changed this article while you were editing. Save again to replace their "
            "text, which will be kept as an earlier version."
        )
        raise Conflict("stale_article", str(message))
    return actions.change_document(member, document.pk, {"title": title, "text": text})


def _reaches_more_readers(earlier: Version, document: Document) -> bool:
    return any(
        access.widens(name, getattr(earlier, name), getattr(document, name))
        for name in ("classification", "site_id")
    )


@require_POST
def preview(request: HttpRequest, document_id: int | None = None) -> HttpResponse:
    edited = _visible(request, document_id).newest_revision() if document_id else None
    text = _as_typed(request.POST.get("text", "")[: 2 * LONGEST_EDITED])
    return HttpResponse(preview_of(text, request.POST.get("title", ""), edited))


@require_safe
def download(request: HttpRequest, document_id: int) -> HttpResponseBase:
    return download_of(_visible(request, document_id))


@require_POST
def delete_versions(request: HttpRequest, document_id: int) -> HttpResponse:
    if not access.may_change(member_of(request), _visible(request, document_id)):
        raise PermissionDenied
    actions.delete_versions(member_of(request), document_id)
    messages.success(request, _("The earlier versions were deleted."))
    return redirect("admin:retrieval_document_edit", document_id)


def _visible(request: HttpRequest, document_id: int) -> Document:
    if document := Document.objects.visible_to(member_of(request)).filter(id=document_id).first():
        return document
    raise Http404


def _as_typed(text: str) -> str:
    return storable(text.replace("\r\n", "\n"))


def _saved(request: HttpRequest, document: Document) -> HttpResponse:
    messages.success(request, _("The article was saved. The AI uses it in a few seconds."))
    return redirect("admin:retrieval_document_change", document.pk)


def _editor(request: HttpRequest, form: TextForm, **context: Any) -> HttpResponse:
    context = {**admin.site.each_context(request), "form": form, **context}
    return render(request, "admin/retrieval/editor.html", context)


def editor_routes() -> list[URLPattern]:
    views: list[tuple[str, Callable[..., Any], str]] = [
        ("write/", write, "write"),
        ("write/preview/", preview, "preview"),
        ("<int:document_id>/edit/", edit, "edit"),
        ("<int:document_id>/edit/preview/", preview, "preview"),
        ("<int:document_id>/file/", download, "file"),
        ("<int:document_id>/delete-versions/", delete_versions, "delete_versions"),
    ]
    return [
        path(route, admin.site.admin_view(view), name=f"retrieval_document_{name}")
        for route, view, name in views
    ]
