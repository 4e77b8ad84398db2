from django.urls import path
from rest_framework.routers import SimpleRouter

from validation.acting import api, views

router = SimpleRouter()
router.register("api/plans", api.PlanViewSet, "api-plan")

urlpatterns = [
    path("manage/areas/<int:pk>/plans/", views.plan_list, name="plans"),
    path("manage/plans/<int:pk>/", views.plan_detail, name="plan"),
    path("manage/plans/<int:pk>/close/", views.close, name="plan_close"),
    path("manage/alerts/", views.alert_list, name="alerts"),
    path("api/alerts/", api.Alerts.as_view(), name="api-alerts"),
    *router.urls,
]
