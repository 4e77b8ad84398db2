from django.urls import path

from occurrences.views import imports

urlpatterns = [
    path("manage/imports/", imports.imports, name="imports"),
]
