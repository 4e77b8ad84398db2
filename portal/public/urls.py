from django.urls import path

from portal.public import api, reports, species, views

urlpatterns = [
    path("", views.home, name="home"),
    path("explore/", reports.explore, name="explore"),
    path("explore/near-me/", views.near_me, name="near_me"),
    path("explore/species/", species.species_list, name="species_list"),
    path("explore/species/<int:pk>/", species.species, name="species"),
    path("habitat/<int:pk>/<int:z>/<int:x>/<int:y>.png", species.habitat_tile, name="habitat_tile"),
    path("api/taxa/<int:pk>/season/", api.season, name="api-taxon-season"),
    path("api/likely/", api.likely, name="api-likely"),
]
