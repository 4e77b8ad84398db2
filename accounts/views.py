from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.access import SignedInRequest, for_managers
from accounts.forms import PersonForm
from accounts.models import User
from accounts.services import password_link, user_add

PEOPLE_PER_PAGE = 50


@for_managers
def people(request: SignedInRequest) -> HttpResponse:
    form = PersonForm(request.POST or None)
    added = link = None
    if form.is_valid() and form.cleaned_data["email"].lower() == request.user.email:
        form.add_error("email", _("Ask another manager to change your own role."))
    if form.is_valid():
        added = user_add(**form.cleaned_data)
        link, form = password_link(added), PersonForm()
    pages = Paginator(User.objects.order_by("email"), PEOPLE_PER_PAGE)
    page = pages.get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "added": added, "link": link}
    return render(request, "accounts/people.html", context)
