"""The manager's pages about people and the terms."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from accounts.forms import InvitationForm, StandingForm, TermsForm
from accounts.models import User
from accounts.people import PeopleFilter, people
from accounts.services import password_link, user_change, user_delete, user_invite
from accounts.terms import terms_replace, terms_text
from accounts.two_factor import has_two_factor, two_factor_reset
from fieldfare.errors import InputError

PEOPLE_PER_PAGE = 50


@never_cache
@for_managers
def people_list(request: SignedInRequest) -> HttpResponse:
    form, invitation = InvitationForm(request.POST or None), None
    if form.is_valid():
        try:
            invitation = user_invite(**form.cleaned_data, inviter=request.user)
            form = InvitationForm()
        except InputError as error:
            form.add_error("email", str(error))
    found = PeopleFilter(request.GET, people().order_by("email"), prefix="with")
    page = Paginator(found.qs, PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    context = {"form": form, "search": found.form, "page": page, "invitation": invitation}
    return render(request, "accounts/people.html", context)


def _standing_form(person: User) -> StandingForm:
    return StandingForm(initial={"role": person.role, "suspended": not person.is_active})


@never_cache
@for_managers
def person_page(request: SignedInRequest, pk: int) -> HttpResponse:
    person, link = get_object_or_404(people(), pk=pk), ""
    form = _standing_form(person)
    if "new_link" in request.POST:
        link = password_link(person)
    elif request.method == "POST" and (form := StandingForm(request.POST)).is_valid():
        try:
            link = user_change(person, **form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Saved."))
            if not link:
                return redirect("start" if person == request.user else request.path)
    context = {"person": people().get(pk=pk), "form": form, "link": link}
    context["two_factor"] = has_two_factor(person)
    return render(request, "accounts/person.html", context)


@for_managers
@require_POST
def person_delete(request: SignedInRequest, pk: int) -> HttpResponse:
    try:
        user_delete(get_object_or_404(people(), pk=pk))
        messages.success(request, _("The account is deleted."))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("people")


@for_managers
@require_POST
def person_two_factor_reset(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(people(), pk=pk)
    if person == request.user:  # that page asks for their password first
        return redirect("mfa_deactivate_totp")
    try:
        two_factor_reset(person)
        messages.success(request, _("They can now sign in with their password alone."))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("person", pk)


@for_managers
def terms_edit(request: SignedInRequest) -> HttpResponse:
    form = TermsForm(request.POST or None, initial={"text": terms_text()})
    if form.is_valid():
        terms_replace(form.cleaned_data["text"])
        return redirect("terms")
    return render(request, "accounts/terms_edit.html", {"form": form})
