from django.urls import path
from rest_framework.routers import SimpleRouter

from validation.frozen import api, views

router = SimpleRouter()
router.register("api/frozen-reports", api.FrozenReportViewSet, "api-frozen-report")

urlpatterns = [
    path("manage/areas/<int:pk>/frozen/", views.frozen_reports, name="frozen_reports"),
    path("manage/areas/<int:pk>/report.<slug:ending>", views.todays_file, name="accuracy_file"),
    path("manage/frozen/<int:pk>/", views.frozen_report, name="frozen_report"),
    path("manage/frozen/<int:pk>/report.<slug:ending>", views.frozen_file, name="frozen_file"),
    path("manage/frozen/<int:pk>/share/", views.share, name="frozen_share"),
    path("shared/<slug:token>/", views.shared_report, name="shared_report"),
    path("shared/<slug:token>/report.<slug:ending>", views.shared_file, name="shared_file"),
    path(
        "api/areas/<int:pk>/accuracy/report.<slug:ending>",
        api.AccuracyFile.as_view(),
        name="api-area-accuracy-file",
    ),
    path(
        "api/frozen-reports/<int:pk>/report.<slug:ending>",
        api.FrozenReportFile.as_view(),
        name="api-frozen-report-file",
    ),
    *router.urls,
]
