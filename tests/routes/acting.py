from datetime import date

from tests.support.routes import rules
from validation.models.land import Property
from validation.models.surveys import Plan


def routes(world):
    area, version = world.island.area, world.island.good
    region = area.regions.first()
    plan = Plan.objects.create(
        version=version, design={}, radius_m=30_000, secret=False, opened_on=date(2026, 1, 1)
    )
    for number, each in enumerate(area.regions.all()):
        plan.sites.create(number=number, point=each.boundary.point_on_surface, random=number % 2)
    owner = world.viewer or world.observer
    land = Property.objects.create(owner=owner, name="Home farm", boundary=region.boundary)
    holding = "holding holding_points api-holding api-holding-reports"
    return [
        *rules("manager", "alerts api-alerts api-plan-list"),
        *rules("manager", "plans", pk=area.pk),
        *rules("manager", "plan plan_close", pk=plan.pk),
        *rules("manager", "api-plan-detail api-plan-sites api-plan-close", pk=plan.pk),
        *rules("volunteer", "open_sites api-open-sites land api-properties"),
        *rules("volunteer", "api-plan-file", pk=plan.pk, ending="gpx"),
        *rules("volunteer", "property_delete api-property", pk=land.pk),
        *rules("volunteer", holding, kind="properties", pk=land.pk),
        *rules("volunteer", "api-holding-map", kind="regions", pk=region.pk, version=version.pk),
    ]
