from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import for_anyone
from portal.public.forms import NearbyForm
from portal.public.nearby import RADIUS_KM, likely_near


@for_anyone
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "portal/home.html")


@for_anyone
def near_me(request: HttpRequest) -> HttpResponse:
    form = NearbyForm(request.GET or None)
    context: dict[str, object] = {"form": form, "radius": RADIUS_KM}
    if form.is_valid():
        suggestions = likely_near(form.place, form.cleaned_data["month"])
        context |= {"place": form.place, "suggestions": suggestions}
    return render(request, "portal/public/near_me.html", context)
