"""The reports, habitat and threats on a piece of land, as one viewer may know them."""

from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
import shapely
from django.contrib.gis.geos import GEOSGeometry, Point
from django.db.models import F, Q, QuerySet

from accounts.models import User
from fieldfare.surveys.distances import nearest
from fieldfare.surveys.invasion import REACH_KM, invasion
from fieldfare.surveys.land import Lattice, clip, ground_km2
from models_app.models import Kind, ModelVersion, State
from occurrences.bulk import copy_out, latitude_of, longitude_of
from occurrences.models import Finding, Observation, Status, StudyArea, Taxon
from occurrences.places import shown_in, shown_near
from occurrences.visibility import PUBLIC, observations_for
from portal.public.habitat import public_raster, public_versions

FIND_COLUMNS = {"key": str, "species_key": str, "finding": str, "last_day": date}


@dataclass(frozen=True)
class Habitat:
    """The last three are for an invasive taxon."""

    version: ModelVersion
    mapped_km2: float
    suitable_km2: float
    uninvaded_km2: float | None = None
    exposed_km2: float | None = None
    nearest_untreated_km: float | None = None

    @property
    def suitable_share(self) -> float:
        return self.suitable_km2 / self.mapped_km2


class Holding:
    def __init__(self, boundary: GEOSGeometry, viewer: User) -> None:
        self.boundary, self.viewer = boundary, viewer

    @property
    def km2(self) -> float:
        return ground_km2(_shape(self.boundary))

    def reports(self) -> QuerySet[Observation]:
        """A hidden report counts where its public cell's centre lies, however small the land."""
        return observations_for(self.viewer).filter(PUBLIC, shown_in(self.boundary))

    def versions(self) -> QuerySet[ModelVersion]:
        current = ModelVersion.objects.filter(state=State.CURRENT, kind=Kind.SUITABILITY)
        versions = current.defer("summary") if self.viewer.is_manager else public_versions()
        return versions.filter(area__in=self._areas().values("pk")).select_related("taxon")

    def habitats(self) -> list[Habitat]:
        """Return the worst threats first, and then the other taxa by their suitable area."""
        versions = list(self.versions().prefetch_related("taxon__members"))
        habitats = []
        for area in self._areas():
            land = self._part_in(area)
            if land.area:
                habitats += self._habitats(
                    [v for v in versions if v.area_id == area.pk], area, land
                )
        return sorted(habitats, key=_urgency)

    def map_write(self, version: ModelVersion, destination: Path) -> None:
        land = self._part_in(version.area)
        clip(self._raster(version), land if land.area else _shape(self.boundary), destination)

    def _areas(self) -> QuerySet[StudyArea]:
        return StudyArea.objects.filter(boundary__intersects=self.boundary)

    def _part_in(self, area: StudyArea) -> shapely.MultiPolygon:
        shared = _shape(self.boundary).intersection(_shape(area.boundary))
        return shapely.MultiPolygon([part for part in shapely.get_parts(shared) if part.area])

    def _raster(self, version: ModelVersion) -> Path:
        return version.raster("suitable") if self.viewer.is_manager else public_raster(version)

    def _habitats(
        self, versions: list[ModelVersion], area: StudyArea, land: shapely.MultiPolygon
    ) -> list[Habitat]:
        lattice = Lattice(land)
        invaders = [key for v in versions if v.taxon.invasive for key in _keys_of(v.taxon)]
        finds = self._finds_around(lattice, invaders) if invaders else None
        habitats = []
        for version in versions:
            values = lattice.values(self._raster(version))
            places, km2 = lattice.places[values == 1], lattice.km2[values == 1]
            threat = {}
            if finds is not None and version.taxon.invasive:
                own = _of_taxon(finds, version.taxon)
                threat = asdict(invasion(places, km2, own, cell_size=area.cell_size))
            if mapped := float(lattice.km2[values >= 0].sum()):
                habitats.append(Habitat(version, mapped, float(km2.sum()), **threat))
        return habitats

    def _finds_around(self, lattice: Lattice, keys: list[str]) -> pd.DataFrame:
        """Only points that the viewer may see, or a few distances would fix a hidden one."""
        middle = lattice.places[[len(lattice.places) // 2]]
        km = nearest(lattice.places, middle)[0].max() + REACH_KM
        around = shown_near(Point(middle[0].tolist(), srid=4326), float(km))
        taxa = Taxon.with_merged.filter(Q(key__in=keys) | Q(species_key__in=keys))
        named = observations_for(self.viewer).filter(taxon__in=[t.pk for t in taxa.only("pk")])
        finds = named.filter(
            around & Q(exact=True), obscured=False, status=Status.VERIFIED, wild=True
        )
        rows = finds.exclude(finding=Finding.NOT_FOUND).annotate(
            key=F("taxon__key"),
            species_key=F("taxon__species_key"),
            longitude=longitude_of("shown_point"),
            latitude=latitude_of("shown_point"),
        )
        return copy_out(rows, FIND_COLUMNS | {"longitude": float, "latitude": float})


def _shape(boundary: GEOSGeometry) -> shapely.Geometry:
    return shapely.from_wkb(bytes(boundary.wkb))


def _keys_of(taxon: Taxon) -> list[str]:
    return [taxon.key, *(member.key for member in taxon.members.all())]


def _of_taxon(finds: pd.DataFrame, taxon: Taxon) -> pd.DataFrame:
    keys = _keys_of(taxon)
    return finds[finds["key"].isin(keys) | finds["species_key"].isin(keys)]


def _urgency(habitat: Habitat) -> tuple[Any, ...]:
    sizes = habitat.exposed_km2, habitat.uninvaded_km2, habitat.suitable_km2
    taxon = habitat.version.taxon
    return not taxon.invasive, *(-(size or 0) for size in sizes), taxon.name
