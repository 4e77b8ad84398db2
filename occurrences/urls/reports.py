from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.api.reports import ReportViewSet
from occurrences.views import reports

api = SimpleRouter()
api.register("api/reports", ReportViewSet, "api-report")

urlpatterns = [
    path("reports/new/", reports.report_new, name="report_new"),
    path("reports/<int:pk>/", reports.report_detail, name="report"),
    *api.urls,
]
