"""What anyone may fetch about taxa."""

from django.http import FileResponse, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404

from accounts.access import for_anyone
from occurrences.models.taxon import TaxonPhoto
from occurrences.taxa import taxa_matching


@for_anyone
def taxon_search(request: HttpRequest) -> JsonResponse:
    taxa = taxa_matching(request.GET.get("q", ""))
    return JsonResponse({"results": list(taxa.values("id", "name", "common_name"))})


@for_anyone
def taxon_photo(request: HttpRequest, pk: int, small: bool = False) -> FileResponse:
    photo = get_object_or_404(TaxonPhoto, pk=pk)
    file = photo.thumbnail if small else photo.image
    return FileResponse(file.open(), headers={"Cache-Control": "public, max-age=86400"})
