from django.urls import path

from occurrences.views import maps

urlpatterns = [
    path("reports/points.json", maps.report_points, name="report_points"),
    path("areas/outlines.json", maps.outlines, name="outlines"),
]
