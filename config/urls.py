from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

APPS = ("accounts", "jobs", "occurrences", "models_app", "validation", "threats", "portal")

handler400 = "config.refusals.bad_request"
handler500 = "config.refusals.server_error"

urlpatterns = [
    *(path("", include(f"{app}.urls")) for app in APPS),
    path("api/", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
]
