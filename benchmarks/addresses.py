"""What people ask of the site that `benchmarks.large_site` makes."""

from typing import NamedTuple
from urllib.parse import urlencode


class Address(NamedTuple):
    name: str
    role: str
    url: str
    weight: float  # how often that role asks for it, compared with its other addresses


def addresses() -> list[Address]:
    from config.demo.loop import AREA
    from models_app.versions import current_versions
    from occurrences.areas import area_named
    from occurrences.models import Observation, Status

    area = area_named(AREA)
    version = current_versions(area).filter(taxon__sensitive=False).earliest("pk")
    taxon, region = version.taxon.pk, area.regions.earliest("name").pk
    waiting = Observation.objects.filter(status=Status.UNVERIFIED, source="site").earliest("pk").pk
    x, y = area.boundary.centroid.coords

    def view(*sides: float) -> str:
        return urlencode(dict(zip(("west", "south", "east", "north"), sides, strict=True)))

    whole, near = (
        view(*area.boundary.buffer(0.1).extent),
        view(x - 0.05, y - 0.05, x + 0.05, y + 0.05),
    )
    filters = {
        "": ("", 4),
        ", one species": (f"taxon={taxon}", 2),
        ", awaiting review": ("status=unverified", 0.5),
        ", one region": (f"region={region}", 1),
        ", one month": ("date_from=2020-06-01&date_to=2020-06-30", 0.5),
    }
    points = "/reports/points.json?"
    lists = {"list": "/explore/?", "API list": "/api/reports/?", "map": f"{points}{whole}&"}
    by_role = {
        "visitor": {
            "home": ("/", 5),
            "species list": ("/explore/species/", 3),
            "species page": (f"/explore/species/{taxon}/", 5),
            "report": (f"/reports/{waiting}/", 3),
            "likely near me": (f"/explore/near-me/?longitude={x}&latitude={y}", 2),
            "habitat tile": (f"/habitat/{version.pk}/3/3/2.png", 10),
            **{
                page + name: (url + query, weight / 4 if page == "API list" else weight)
                for page, url in lists.items()
                for name, (query, weight) in filters.items()
            },
            "map, zoomed to 10 km": (points + near, 4),
            "ranges": ("/explore/ranges/", 1),
            "one range": (f"/explore/ranges/{taxon}/", 1),
            "a range's shape": (f"/api/ranges/{taxon}/shape/", 1),
            "API ranges": ("/api/ranges/", 0.2),
            "threats": ("/explore/threats/", 1),
            "one threat": (f"/explore/threats/{taxon}/", 1),
            "threat priorities": ("/explore/threats/priorities/", 0.5),
            "threat map": ("/api/threats/richness/", 0.5),
            "API threats": ("/api/threats/", 0.2),
            "API taxa": ("/api/taxa/", 0.2),
        },
        "volunteer": {
            "report form": ("/reports/new/", 8),
            "my reports": ("/my/reports/", 6),
            "API my reports": ("/api/my/reports/", 0.5),
            "volunteer's list": ("/explore/", 3),
            "volunteer's map": (points + whole, 3),
            "surveys": ("/surveys/", 1),
            "a region's page": (f"/land/regions/{region}/", 1),
            "a region's map": (f"/land/regions/{region}/points.json?{whole}", 1),
        },
        "expert": {
            "review queue": ("/review/", 4),
            "one review": (f"/review/{waiting}/", 8),
            "API queue": ("/api/queue/", 0.5),
            "API reviews": ("/api/reviews/", 0.5),
            "expert's map": (points + whole, 2),
        },
        "manager": {
            "accuracy": (f"/manage/areas/{area.pk}/", 6),
            "API accuracy": (f"/api/areas/{area.pk}/accuracy/", 0.5),
            "version": (f"/manage/versions/{version.pk}/", 4),
            "version's hits and misses": (f"/manage/versions/{version.pk}/points.json?{whole}", 4),
            "version's tile": (f"/versions/{version.pk}/suitable/3/3/2.png", 6),
            "field-test details": (f"/manage/versions/{version.pk}/details/", 1),
            "timeline": (f"/manage/versions/{version.pk}/timeline/", 1),
            "retraining": (f"/manage/areas/{area.pk}/retraining/", 1),
            "backlog": ("/manage/backlog/", 1),
            "alerts": ("/manage/alerts/", 1),
            "taxa": ("/manage/taxa/", 1),
            "people": ("/manage/people/", 1),
            "imports": ("/manage/imports/", 1),
            "threat models": ("/manage/threats/", 1),
            "site status": ("/manage/site/", 0.5),
            "audit trail": ("/manage/site/audit/", 1),
            "API audit": ("/api/audit/", 0.2),
        },
    }
    return [
        Address(name, role, *asked) for role, own in by_role.items() for name, asked in own.items()
    ]
