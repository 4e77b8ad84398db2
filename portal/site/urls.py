from django.urls import path

from portal.site import views

urlpatterns = [
    path("manage/site/", views.status, name="site_status"),
    path("manage/site/start/", views.get_started, name="first_run"),
    path("app/icon-<int:side>.png", views.icon, name="icon"),
]
