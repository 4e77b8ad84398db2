"""A person's own account, notices and tokens."""

from allauth.mfa.totp.views import deactivate_totp
from django.contrib import messages
from django.contrib.auth import logout
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_volunteers
from accounts.forms import CloseAccountForm, ProfileForm, TokenForm
from accounts.models import User
from accounts.services import account_close
from accounts.terms import has_agreed
from accounts.tokens import token_create
from accounts.two_factor import has_two_factor
from fieldfare.errors import InputError

NOTICES_PER_PAGE = 30


@for_volunteers
def account(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = ProfileForm(request.POST or None, initial=model_to_dict(user, ["name", "mail_notices"]))
    if form.is_valid():
        User.objects.filter(pk=user.pk).update(**form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form, "agreed": has_agreed(user)})


@for_volunteers
def close(request: SignedInRequest) -> HttpResponse:
    form = CloseAccountForm(request.POST or None)
    if form.is_valid():
        try:
            account_close(request.user, **form.cleaned_data)
        except (InputError, ValidationError) as error:
            form.add_error(None, error if isinstance(error, ValidationError) else str(error))
        else:
            logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("home")
    return render(request, "accounts/close.html", {"form": form})


@for_volunteers
def two_factor_off(request: SignedInRequest) -> HttpResponse:
    return deactivate_totp(request) if has_two_factor(request.user) else redirect("mfa_index")


@for_volunteers
def notices(request: SignedInRequest) -> HttpResponse:
    pages = Paginator(request.user.notices.all(), NOTICES_PER_PAGE)
    page = pages.get_page(request.GET.get("page"))
    shown = [notice.pk for notice in page]
    request.user.unread_notices().filter(pk__in=shown).update(read=True)
    return render(request, "accounts/notices.html", {"page": page})


@never_cache
@for_volunteers
def tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        form, secret = TokenForm(), token_create(user=request.user, **form.cleaned_data)
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    return render(request, "accounts/tokens.html", context)


@for_volunteers
@require_POST
def token_revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    request.user.tokens.filter(pk=pk).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")
