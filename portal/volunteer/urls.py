from django.urls import path

from portal.volunteer import views

urlpatterns = [
    path("start/", views.start, name="start"),
    path("my/reports/", views.my_reports, name="my_reports"),
]
