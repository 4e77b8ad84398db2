from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_anyone, for_managers
from occurrences.photos import photo_hide, photos_for


@for_anyone
@cache_control(private=True, max_age=600)
def photo_file(request: HttpRequest, pk: int, thumbnail: bool = False) -> FileResponse:
    photo = get_object_or_404(photos_for(request.user), pk=pk)
    return FileResponse(
        default_storage.open(photo.thumbnail_name if thumbnail else photo.image_name)
    )


@for_managers
@require_POST
def photo_visibility(request: SignedInRequest, pk: int) -> HttpResponse:
    photo = get_object_or_404(photos_for(request.user), pk=pk)
    photo_hide(photo=photo, manager=request.user, hidden="hide" in request.POST)
    return redirect("report", photo.observation_id)
