from django.urls import path

from occurrences.exports import views

urlpatterns = [
    path("export/", views.export, name="export"),
    path("api/export/reports.<slug:ending>", views.ExportView.as_view(), name="api-export"),
]
