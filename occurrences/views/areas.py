from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.access import SignedInRequest, for_managers
from occurrences.forms.area import AreaForm
from occurrences.jobs import area_adding_start


@for_managers
def area_new(request: SignedInRequest) -> HttpResponse:
    form = AreaForm(request.POST or None, request.FILES or None)
    if not form.is_valid():
        return render(request, "occurrences/area_form.html", {"form": form})
    return redirect(area_adding_start(user=request.user, **form.cleaned_data))
