"""allauth's forms in the site's words, with a public name and consent to the terms."""

from typing import Any

from allauth.account import forms as allauth
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.totp.forms import ActivateTOTPForm
from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.forms import public_name_field
from accounts.models import User
from accounts.terms import has_agreed, terms_agree

LABELS = {
    "login": _("E-mail address"),
    "email": _("E-mail address"),
    "password": _("Password"),
    "oldpassword": _("Current password"),
    "password1": _("New password"),
}


class SiteWording(forms.Form):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields.pop("password2", None)
        for name in self.fields.keys() & LABELS:
            field = self.fields[name]
            field.label = LABELS[name]
            field.widget.attrs.pop("placeholder", None)
            field.help_text = _("At least 8 characters.") if name == "password1" else ""


def _consent_field() -> forms.BooleanField:
    link = '<a href="{}" target="_blank">{}</a>'
    return forms.BooleanField(
        label=_("I agree to the terms"),
        help_text=format_html(link, reverse("terms"), gettext("Read the terms")),
        error_messages={"required": _("An account needs your agreement to the terms.")},
    )


def _welcome(user: User, answers: dict[str, Any]) -> None:
    if "name" in answers:
        user.name = answers["name"]
        user.save(update_fields=["name"])
    if "agrees" in answers:
        terms_agree(user)


class SignupForm(SiteWording, allauth.SignupForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["password1"].label = LABELS["password"]
        self.fields.update(name=public_name_field(), agrees=_consent_field())

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        _welcome(user, self.cleaned_data)


class PasswordLinkForm(SiteWording, allauth.ResetPasswordKeyForm):
    """Sets a password. For someone who was invited, it is also the sign-up form."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.user and not self.user.name:
            self.fields["name"] = public_name_field()
        if self.user and not has_agreed(self.user):
            self.fields["agrees"] = _consent_field()

    def save(self) -> None:
        super().save()
        # Whoever knew the old password may have made a token.
        self.user.tokens.all().delete()
        _welcome(self.user, self.cleaned_data)


class LoginForm(SiteWording, allauth.LoginForm):
    pass


class AddEmailForm(SiteWording, allauth.AddEmailForm):
    pass


class ChangePasswordForm(SiteWording, allauth.ChangePasswordForm):
    pass


class ReauthenticateForm(SiteWording, allauth.ReauthenticateForm):
    pass


class ResetPasswordForm(SiteWording, allauth.ResetPasswordForm):
    pass


def _code_field() -> forms.CharField:
    digits = {"autocomplete": "one-time-code", "inputmode": "numeric"}
    return forms.CharField(label=_("Code"), max_length=20, widget=forms.TextInput(digits))


class CodeForm(AuthenticateForm):
    code = _code_field()
    code.widget.attrs["autofocus"] = True


class FirstCodeForm(ActivateTOTPForm):
    code = _code_field()
