from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import for_anyone


@for_anyone
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "portal/home.html")
