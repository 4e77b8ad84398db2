from django.urls import path

from occurrences.cleaning import api, views

urlpatterns = [
    path("manage/cleaning/", views.cleaning, name="cleaning"),
    path("manage/cleaning/flagged/", views.flagged, name="cleaning_flagged"),
    path("api/cleaning/", api.CleaningView.as_view(), name="api-cleaning"),
    path("api/cleaning/flagged/", api.FlaggedView.as_view(), name="api-cleaning-flagged"),
]
