from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.api.taxa import TaxonViewSet
from occurrences.views.taxa_public import taxon_photo, taxon_search

api = SimpleRouter()
api.register("api/taxa", TaxonViewSet, "api-taxon")

urlpatterns = [
    path("taxa/search.json", taxon_search, name="taxon_search"),
    path("taxa/photos/<int:pk>.jpg", taxon_photo, name="taxon_photo"),
    path("taxa/photos/<int:pk>-small.jpg", taxon_photo, {"small": True}, "taxon_thumbnail"),
    *api.urls,
]
