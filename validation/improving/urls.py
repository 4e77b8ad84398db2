from django.urls import path

from validation.improving import api, views

urlpatterns = [
    path("manage/areas/<int:pk>/retraining/", views.policy, name="retraining"),
    path("manage/areas/<int:pk>/retraining/backtests/", views.backtests, name="backtests"),
    path("manage/areas/<int:pk>/retraining/drivers/", views.drivers, name="drivers"),
    path("manage/backtests/<int:pk>/", views.backtest, name="backtest"),
    path("manage/versions/<int:pk>/comparison/", views.comparison, name="version_comparison"),
    path("manage/versions/<int:pk>/timeline/", views.version_timeline, name="version_timeline"),
    path("manage/changes/<int:pk>/change.tif", views.change_download, name="change_raster"),
    path(
        "manage/changes/<int:pk>/<int:z>/<int:x>/<int:y>.png", views.change_tile, name="change_tile"
    ),
    path("api/areas/<int:pk>/policy/", api.Policy.as_view(), name="api-area-policy"),
    path("api/areas/<int:pk>/backtests/", api.Backtests.as_view(), name="api-area-backtests"),
    path("api/areas/<int:pk>/drivers/", api.Drivers.as_view(), name="api-area-drivers"),
    path("api/backtests/<int:pk>/", api.BacktestResult.as_view(), name="api-backtest"),
    path(
        "api/versions/<int:pk>/comparison/",
        api.VersionComparison.as_view(),
        name="api-version-comparison",
    ),
    path("api/versions/<int:pk>/timeline/", api.Timeline.as_view(), name="api-version-timeline"),
]
