from django.urls import include, path

from validation import api, views

urlpatterns = [
    path("", include("validation.improving.urls")),
    path("", include("validation.acting.urls")),
    path("", include("validation.frozen.urls")),
    path("", include("validation.terms.urls")),
    path("", include("validation.trials.urls")),
    path("manage/", views.dashboard, name="dashboard"),
    path("manage/areas/<int:pk>/", views.area_accuracy, name="accuracy"),
    path("manage/areas/<int:pk>/verdicts.svg", views.area_plot, name="accuracy_plot"),
    path("manage/areas/<int:pk>/retrain/", views.retrain, name="retrain"),
    path("manage/versions/<int:pk>/", views.version_detail, name="version"),
    path("manage/versions/<int:pk>/details/", views.field_details, name="version_details"),
    path("manage/versions/<int:pk>/points.json", views.version_points, name="version_points"),
    path("api/areas/<int:pk>/accuracy/", api.AreaAccuracy.as_view(), name="api-area-accuracy"),
    path("api/areas/<int:pk>/retrain/", api.Retraining.as_view(), name="api-area-retrain"),
    path(
        "api/versions/<int:pk>/accuracy/",
        api.VersionAccuracy.as_view(),
        name="api-version-accuracy",
    ),
    path(
        "api/versions/<int:pk>/accuracy/details/",
        api.VersionDetails.as_view(),
        name="api-version-accuracy-details",
    ),
]
