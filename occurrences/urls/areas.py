from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.api.areas import AreaViewSet
from occurrences.views import areas

api = SimpleRouter()
api.register("api/areas", AreaViewSet, "api-area")

urlpatterns = [
    path("manage/areas/new/", areas.area_new, name="area_new"),
    *api.urls,
]
