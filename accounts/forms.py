from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from accounts.models import Role, validate_public_name


def public_name_field() -> forms.CharField:
    return forms.CharField(
        label=_("Public name"),
        max_length=80,
        validators=[validate_public_name],
        help_text=_("Shown with your reports. Your e-mail address never is."),
        widget=forms.TextInput(attrs={"autocomplete": "nickname"}),
    )


class ProfileForm(forms.Form):
    name = public_name_field()
    mail_notices = forms.BooleanField(label=_("Send me notices by e-mail"), required=False)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if not settings.SENDS_MAIL:
            del self.fields["mail_notices"]


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What will use it?"), max_length=80)


class CloseAccountForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )


class InvitationForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), max_length=254)
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


class StandingForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)
    suspended = forms.BooleanField(
        label=_("Suspended"),
        required=False,
        help_text=_("They cannot sign in or use their tokens. Their reports stay."),
    )


class TermsForm(forms.Form):
    text = forms.CharField(
        label=_("Terms"),
        max_length=100_000,
        help_text=_("Plain text. Everyone is asked to agree to a new wording."),
        widget=forms.Textarea(attrs={"rows": 20}),
    )
