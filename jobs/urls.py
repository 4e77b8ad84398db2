from django.urls import path
from rest_framework.routers import SimpleRouter

from jobs import views
from jobs.api import JobViewSet

api = SimpleRouter()
api.register("api/jobs", JobViewSet, "api-job")

urlpatterns = [
    path("manage/jobs/", views.job_list, name="jobs"),
    path("manage/jobs/<int:pk>/", views.job_detail, name="job"),
    path("manage/jobs/<int:pk>/cancel/", views.cancel, name="job_cancel"),
    path("manage/jobs/<int:pk>/retry/", views.retry, name="job_retry"),
    path("health/", views.health, name="health"),
    *api.urls,
]
