"""Making a survey plan from a map."""

from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from django.contrib.gis.geos import Point
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from fieldfare.cleaning.sphere import Points
from fieldfare.progress import Progress, silent
from fieldfare.rasters.generalise import generalise
from fieldfare.surveys.design import Design, site_radius_m
from fieldfare.surveys.planner import Ground, choose_sites
from jobs.files import local_path
from models_app.models import Layer, ModelVersion
from occurrences.areas import shape_of
from occurrences.bulk import copy_out, latitude_of, longitude_of
from occurrences.frames import observations_in
from occurrences.visibility import PUBLIC
from validation.acting.jobs import check_access
from validation.acting.plans import secret_taxa, today_in
from validation.models.surveys import Plan, Site


def plan_create(
    *,
    version: ModelVersion,
    design: Design,
    access: Layer | None = None,
    user: User | None = None,
    progress: Progress = silent,
) -> Plan:
    """A plan that volunteers will see avoids no hidden report, and keeps to the public habitat."""
    check_access(access, design)
    plan = Plan(
        version=version,
        design=asdict(design),
        access=access,
        radius_m=site_radius_m(version.area.cell_size),
        secret=version.taxon_id in secret_taxa(),
        opened_on=today_in(version.area),
        created_by=user,
    )
    with TemporaryDirectory() as folder:
        suitable, blocks = version.raster("suitable"), None
        if not plan.secret:
            generalise(suitable, blocks := Path(folder, "blocks.tif"))
        ground = Ground(
            suitable,
            shape_of(version.area),
            _searched(plan),
            plan.radius_m,
            access=local_path(access.file) if access else None,
            habitat=blocks,
        )
        sites = choose_sites(ground, design, progress)
    with transaction.atomic():
        plan.save()
        Site.objects.bulk_create(
            Site(plan=plan, number=number, point=Point(x, y, srid=4326), random=random)
            for number, (x, y, random) in enumerate(sites.itertuples(index=False), start=1)
        )
    return plan


def _searched(plan: Plan) -> Points:
    """Return where the taxon was looked for, and where open plans already send people."""
    taxon = plan.version.taxon
    reports = observations_in(plan.version.area).filter(PUBLIC, taxon__in=taxon.covered_ids())
    planned = Site.objects.filter(plan__version__taxon=taxon, plan__closed_on=None)
    if plan.secret:
        return np.vstack([_places(reports.filter(obscured=False)), _places(planned)])
    return np.vstack(
        [_places(reports.filter(hidden=False)), _places(planned.filter(plan__secret=False))]
    )


def _places(rows: QuerySet) -> Points:
    located = rows.annotate(x=longitude_of("point"), y=latitude_of("point"))
    return copy_out(located, {"x": float, "y": float}).to_numpy()
