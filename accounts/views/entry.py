"""The terms, and what stands before allauth's pages."""

from functools import wraps
from typing import Any

from allauth.mfa.base.views import authenticate
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import View, for_anyone
from accounts.models import User
from accounts.terms import has_agreed, terms_agree, terms_text


def needs_mail(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if settings.SENDS_MAIL:
            return view(request, **arguments)
        return render(request, "accounts/no_mail.html")

    return checked


@for_anyone
def second_step(request: HttpRequest) -> HttpResponseBase:
    # allauth takes a form with no code for a security key's answer, and those are not offered.
    if request.method == "POST" and "code" not in request.POST:
        return redirect("mfa_authenticate")
    return authenticate(request)


@for_anyone
def terms(request: HttpRequest) -> HttpResponse:
    user = request.user
    if isinstance(user, User) and request.method == "POST":
        terms_agree(user)
        messages.success(request, _("Thank you. You have agreed to the terms."))
        return redirect("start")
    is_asked = isinstance(user, User) and not has_agreed(user)
    return render(request, "accounts/terms.html", {"text": terms_text(), "is_asked": is_asked})
