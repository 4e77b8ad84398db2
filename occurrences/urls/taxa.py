from rest_framework.routers import SimpleRouter

from occurrences.api.taxa import TaxonViewSet

api = SimpleRouter()
api.register("api/taxa", TaxonViewSet, "api-taxon")

urlpatterns = [
    *api.urls,
]
