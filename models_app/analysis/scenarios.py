"""Future climates and other what-ifs, as rasters that replace some of an area's layers."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from django.utils.translation import gettext as _

from fieldfare.errors import InputError
from fieldfare.progress import Progress, part_of, silent
from jobs.files import discard, new_folder, storing
from models_app.models import Scenario
from occurrences.areas import shape_of
from occurrences.models import StudyArea

LONGEST_NAME = 100


def scenario_named(area: StudyArea, name: str) -> Scenario:
    if scenario := area.scenarios.filter(name__iexact=name.strip()).first():
        return scenario
    known = ", ".join(map(str, area.scenarios.all())) or _("none yet")
    raise InputError(
        _("%(area)s has no scenario named %(name)s. Its scenarios are: %(known)s.")
        % {"area": area, "name": name, "known": known}
    )


def scenario_add(
    *,
    area: StudyArea,
    name: str,
    files: Sequence[Path],
    only: Collection[str] = (),
    crs: str | None = None,
    trusted: bool = False,
    progress: Progress = silent,
) -> Scenario:
    """Align and store all the files, or none. It replaces the scenario of the same name."""
    from fieldfare.rasters.align import align_layer
    from fieldfare.rasters.bands import find_bands
    from models_app.layers.storing import chosen_bands

    scenario = Scenario(area=area, name=name.strip(), layers=[])
    if not (0 < len(scenario.name) <= LONGEST_NAME and scenario.name.isprintable()):
        raise InputError(_("A scenario's name must have 1 to 100 printable characters."))
    # Withdrawn layers count, since the versions that they trained still use them.
    known = {layer.name.casefold(): layer for layer in area.layers.order_by("in_use", "pk")}
    with TemporaryDirectory() as scratch, ExitStack() as cleanup:
        progress(0, "Reading the files")
        bands = chosen_bands(find_bands(files, Path(scratch), trusted=trusted, crs=crs), only=only)
        if strangers := [band.name for band in bands if band.name.casefold() not in known]:
            raise InputError(
                _("%(area)s has no layer named %(names)s. Name each raster after one of: %(all)s.")
                % {
                    "area": area,
                    "names": ", ".join(strangers),
                    "all": ", ".join(sorted(map(str, known.values()))),
                }
            )
        path, boundary = Path(scratch, "aligned", "layer.tif"), shape_of(area)
        for index, band in enumerate(bands):
            layer = known[band.name.casefold()]
            align_layer(
                band.paths,
                path,
                name=band.source,
                band=band.number,
                categorical=layer.categorical,
                grid=area.grid,
                boundary=boundary,
                crs=crs,
                progress=part_of(progress, index / len(bands), (index + 1) / len(bands)),
            )
            (file,) = cleanup.enter_context(storing([path], new_folder("scenarios")))
            stored = {"name": layer.name, "categorical": layer.categorical, "source": band.source}
            scenario.layers.append(stored | {"file": file})
        with transaction.atomic():
            StudyArea.objects.select_for_update(no_key=True).only("pk").get(pk=area.pk)
            for earlier in area.scenarios.filter(name__iexact=scenario.name):
                scenario_delete(earlier)
            scenario.save()
    return scenario


def scenario_delete(scenario: Scenario) -> None:
    """The projections that were made with it stay."""
    scenario.delete()
    transaction.on_commit(lambda: discard(layer["file"] for layer in scenario.layers))
