from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.api.taxa import ChecklistViewSet, TaxonViewSet
from occurrences.views import taxa
from occurrences.views.taxa_public import taxon_photo, taxon_search

api = SimpleRouter()
api.register("api/taxa", TaxonViewSet, "api-taxon")
api.register("api/checklists", ChecklistViewSet, "api-checklist")

urlpatterns = [
    path("taxa/search.json", taxon_search, name="taxon_search"),
    path("taxa/photos/<int:pk>.jpg", taxon_photo, name="taxon_photo"),
    path("taxa/photos/<int:pk>-small.jpg", taxon_photo, {"small": True}, "taxon_thumbnail"),
    path("manage/taxa/", taxa.taxa, name="taxa"),
    path("manage/taxa/new/", taxa.taxon_edit, name="taxon_add"),
    path("manage/taxa/group/", taxa.group, name="group_add"),
    path("manage/taxa/checklist/", taxa.load_list, {"kind": "checklist"}, "load_checklist"),
    path("manage/taxa/checklist/<int:pk>/remove/", taxa.checklist_remove, name="checklist_remove"),
    path("manage/taxa/sensitive/", taxa.load_list, {"kind": "sensitive"}, "load_sensitive"),
    path("manage/taxa/<int:pk>/", taxa.taxon_edit, name="taxon_edit"),
    path("manage/taxa/<int:pk>/merge/", taxa.merge, name="taxon_merge"),
    path("manage/taxa/<int:pk>/members/", taxa.group, name="group_edit"),
    path("manage/taxa/<int:pk>/photos/", taxa.photo_add, name="taxon_photo_add"),
    path("manage/taxa/photos/<int:pk>/remove/", taxa.photo_remove, name="taxon_photo_remove"),
    *api.urls,
]
