from django.urls import include, path

FEATURES = (
    "areas",
    "cleaning",
    "exports",
    "imports",
    "maps",
    "ranges",
    "reports",
    "review",
    "taxa",
)

urlpatterns = [path("", include(f"occurrences.urls.{feature}")) for feature in FEATURES]
