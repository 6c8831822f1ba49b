from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from audit.trail import Actor
from inbox.actions.presets import save_saved_reply
from inbox.attachments import MAX_ATTACHED_MEGABYTES, Upload, check_message
from inbox.models import SavedReply
from tenants.errors import Refused


class Shortcut(forms.SlugField):
    def to_python(self, value: Any) -> str | None:
        """People type it as they use it, with its slash."""
        return super().to_python((value or "").strip().removeprefix("/"))


class SavedReplyForm(forms.ModelForm[SavedReply]):
    """For the admin and for an operator's own. Its instance already says whose it is."""

    file = forms.FileField(label=_("File"), required=False, widget=forms.FileInput)
    drops_file = forms.BooleanField(label=_("Remove this file"), required=False)

    class Meta:
        model = SavedReply
        fields = ["shortcut", "text"]
        field_classes = {"shortcut": Shortcut}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if upload := self.fields.get("file"):
            hint = _("It is attached whenever the reply is used. Up to %(limit)d MB.")
            upload.help_text = hint % {"limit": MAX_ATTACHED_MEGABYTES}

    def clean_shortcut(self) -> str:
        shortcut: str = self.cleaned_data["shortcut"]
        others = SavedReply.objects.filter(member=self.instance.member).exclude(pk=self.instance.pk)
        if others.filter(shortcut__iexact=shortcut).exists():
            raise forms.ValidationError(_("There is already a saved reply with this shortcut."))
        return shortcut

    def clean_file(self) -> Upload | None:
        file: Upload | None = self.cleaned_data["file"]
        try:
            if file:
                check_message("", [file])
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from None
        return file

    def save_as(self, actor: Actor) -> None:
        file, drops_file = self.cleaned_data["file"], self.cleaned_data.get("drops_file", False)
        save_saved_reply(self.instance, actor=actor, file=file, drops_file=drops_file)
