from django.urls import path

from occurrences.ranges import api, views

urlpatterns = [
    path("explore/ranges/", views.range_list, name="ranges"),
    path("explore/ranges/<int:pk>/", views.range_detail, name="range"),
    path("explore/ranges/<int:pk>/leave-out/", views.leave_out, name="range_leave_out"),
    path("explore/ranges/<int:pk>/put-back/", views.put_back, name="range_put_back"),
    path("api/ranges/", api.RangeList.as_view(), name="api-range-list"),
    path("api/ranges/table.csv", api.TableDownload.as_view(), name="api-range-table"),
    path("api/ranges/points.csv", api.PointsDownload.as_view(), name="api-range-points"),
    path("api/ranges/hulls.zip", api.HullsDownload.as_view(), name="api-range-hulls"),
    path("api/ranges/<int:taxon>/", api.RangeDetail.as_view(), name="api-range-detail"),
    path("api/ranges/<int:taxon>/shape/", api.RangeShape.as_view(), name="api-range-shape"),
    path(
        "api/ranges/<int:taxon>/left-out/", api.ExclusionList.as_view(), name="api-range-left-out"
    ),
    path(
        "api/ranges/<int:taxon>/left-out/<int:report>/",
        api.ExclusionDetail.as_view(),
        name="api-range-put-back",
    ),
]
