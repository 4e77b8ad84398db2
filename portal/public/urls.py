from django.urls import path

from portal.public import views

urlpatterns = [
    path("", views.home, name="home"),
]
