from django.urls import path

from validation.terms import api, views

urlpatterns = [
    path("manage/areas/<int:pk>/terms/", views.terms, name="area_terms"),
    path("manage/areas/<int:pk>/today/", views.area_today, name="accuracy_today"),
    path("manage/versions/<int:pk>/today/", views.version_today, name="version_today"),
    path("api/areas/<int:pk>/terms/", api.AreaTerms.as_view(), name="api-area-terms"),
]
