from django.urls import include, path

FEATURES = ("account", "public", "site", "volunteer")

urlpatterns = [path("", include(f"portal.{feature}.urls")) for feature in FEATURES]
