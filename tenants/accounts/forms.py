from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from tenants.accounts.factors import spend_code
from tenants.accounts.logins import find_login, logins_with
from tenants.accounts.sessions import first_member, record_failed_login
from tenants.accounts.throttle import TooManyGuesses, count_new_password, guess, known_login
from tenants.errors import Refused
from tenants.lib.stale_forms import KeepsOthersChanges
from tenants.models import Member, User
from tenants.models.setting_values import time_zone_choices
from tenants.scope import current_organization_id


def _password(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, **options)


def _name() -> forms.CharField:
    return forms.CharField(
        label=_("Name"), max_length=200, widget=forms.TextInput({"autocomplete": "name"})
    )


def _code(label: Any, inputmode: str, **options: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": inputmode})
    return forms.CharField(label=label, max_length=100, widget=widget, **options)


class AccountForm(forms.Form):
    """A form whose every look at a password counts against the login limits."""

    refusal: TooManyGuesses | None = None

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request, self.label_suffix = request, ""

    def check(self, email: str, is_right: Callable[[], bool]) -> bool:
        """For the password of whoever is logged in."""
        with self.within_limits():
            was_right = guess(self.request, email, is_right)
        if not was_right:
            record_failed_login(email, User.objects.filter(id=self.request.user.pk or 0).first())
        return was_right

    def login_with(self, email: str, password: str) -> User | None:
        with self.within_limits():
            login = find_login(self.request, email, password)
        if login is None:
            record_failed_login(email, known_login(self.request, email))
        return login

    @contextmanager
    def within_limits(self) -> Iterator[None]:
        try:
            yield
        except TooManyGuesses as refusal:
            self.refusal = refusal
            raise forms.ValidationError(refusal.message) from refusal

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """What an action refuses becomes an error of this form."""
        try:
            yield
        except Refused as refusal:
            if isinstance(refusal, TooManyGuesses):
                self.refusal = refusal
            self.add_error(refusal.field, refusal.message)

    def with_retry_after(self, response: HttpResponse) -> HttpResponse:
        if self.refusal:
            response.status_code = self.refusal.status
            response["Retry-After"] = self.refusal.seconds
        return response


class LoginForm(AccountForm):
    username = forms.CharField(max_length=254)
    password = _password(_("Password"), "current-password")
    time_zone = forms.CharField(required=False)

    user: Any = None
    member: Member

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        self.user = self.login_with(data["username"].lower(), data["password"])
        if self.user is None:
            raise forms.ValidationError(_("That e-mail and password do not match."))
        member = first_member(self.user)
        if member is None:
            raise forms.ValidationError(_("This login belongs to no organization. Ask an admin."))
        self.member = member


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail"),
        label_suffix="",
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "username", "autofocus": True}),
    )


class NewPasswordForm(AccountForm):
    new_password = _password(
        _("New password"),
        "new-password",
        help_text=_("At least 8 characters, and not a common one."),
        validators=[validate_password],
    )
    repeated_password = _password(_("New password again"), "new-password")

    def __init__(
        self, request: HttpRequest, *args: Any, login: User | None = None, **kwargs: Any
    ) -> None:
        super().__init__(request, *args, **kwargs)
        self.login = login

    def clean(self) -> None:
        if self.login and not self.errors:
            self.require_own_password(self.login.email, self.login)

    def require_own_password(self, email: str, login: User | None) -> None:
        """Only their passwords tell an address's logins apart."""
        with self.within_limits():
            count_new_password(current_organization_id(), email)
        if any(each != login for each in logins_with(email, self.cleaned_data["new_password"])):
            message = _("You use this password for another login with this e-mail. Choose another.")
            self.add_error("new_password", message)

    def clean_repeated_password(self) -> str:
        repeated = self.cleaned_data["repeated_password"]
        if repeated != self.cleaned_data.get("new_password", repeated):
            raise forms.ValidationError(_("The two passwords differ."))
        return repeated


class OwnPasswordForm(AccountForm):
    current_password = _password(_("Current password"), "current-password")

    def clean_current_password(self) -> str:
        user, password = self.request.user, self.cleaned_data["current_password"]
        if not self.check(user.get_username(), lambda: user.check_password(password)):
            raise forms.ValidationError(_("That is not your current password."))
        return password


class PasswordChangeForm(OwnPasswordForm, NewPasswordForm):
    field_order = ["current_password"]


class FactorSetupForm(OwnPasswordForm):
    code = _code(_("Code from the app"), "numeric")
    field_order = ["code"]


class CodeForm(AccountForm):
    code = _code(_("Code from the app"), "numeric")

    def __init__(self, request: HttpRequest, *args: Any, user: User) -> None:
        super().__init__(request, *args)
        self.user = user

    def clean(self) -> None:
        if not self.errors:
            with self.showing_refusals():
                spend_code(self.user, self.cleaned_data["code"])


class JoinForm(NewPasswordForm):
    """Makes a new login, whatever others the address has, unless it is given one's password."""

    name = _name()
    current_password = _password(
        _("Current password"),
        "current-password",
        required=False,
        help_text=_("The new password will replace it, in all of your organizations."),
    )
    code = _code(
        _("Code from the app"),
        "text",
        required=False,
        help_text=_("Only if that login has a second factor. A recovery code works too."),
    )

    proven: User | None = None
    gave_code = False

    def __init__(self, request: HttpRequest, email: str, *args: Any) -> None:
        super().__init__(request, *args)
        self.email = email

    def clean(self) -> None:
        if not self.errors and (current := self.cleaned_data["current_password"]):
            self._prove(current)
        if not self.errors:
            self.require_own_password(self.email, self.proven)
        if not self.errors and self.proven and self.proven.has_second_factor:
            self._require_code(self.proven)

    def _require_code(self, login: User) -> None:
        """Joining replaces the login's password, which a stolen password alone must not do."""
        if not self.cleaned_data["code"]:
            self.add_error("code", _("That login has a second factor. Enter its code too."))
            return
        with self.showing_refusals():
            spend_code(login, self.cleaned_data["code"])
            self.gave_code = True

    def _prove(self, current: str) -> None:
        self.proven = self.login_with(self.email, current)
        if self.proven is None:
            message = _("That e-mail and password do not match. Leave this empty for a new login.")
            self.add_error("current_password", message)
        elif current == self.cleaned_data["new_password"]:
            self.add_error("new_password", _("Choose one that differs from the current one."))


class ProfileForm(KeepsOthersChanges, AccountForm):
    name = _name()
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[("", _("Same as the organization")), *settings.LANGUAGES],
        required=False,
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=time_zone_choices,
        help_text=_("Times are shown to you in this zone."),
    )


class SwitchForm(forms.Form):
    organization = forms.SlugField()
    to_admin = forms.BooleanField(required=False)
