from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from jobs.services import job_start, upload_store
from models_app.layers import jobs
from models_app.layers.forms import LayersForm
from models_app.layers.services import layer_withdraw, layers_in_use
from models_app.models import Layer
from occurrences.models import StudyArea


@for_managers
def layers(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = LayersForm(request.POST or None, request.FILES or None)
    if not form.is_valid():
        context = {"area": area, "form": form, "layers": layers_in_use(area)}
        return render(request, "models_app/layers.html", context)
    files = [upload_store(upload) for upload in form.cleaned_data.pop("rasters")]
    job = job_start(
        jobs.add_layers,
        form.cleaned_data | {"area": pk, "files": files},
        title=_("Add layers to %(area)s") % {"area": area},
        user=request.user,
        uploads=files,
    )
    return redirect(job)


@for_managers
@require_POST
def withdraw_layer(request: HttpRequest, pk: int) -> HttpResponse:
    layer = get_object_or_404(Layer, pk=pk)
    layer_withdraw(layer)
    messages.success(request, _("New maps will not use %(layer)s.") % {"layer": layer})
    return redirect("layers", layer.area.pk)
