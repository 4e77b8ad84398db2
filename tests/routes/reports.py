from occurrences.photos import photos_add
from tests.support.photos import photo_file
from tests.support.routes import rules
from tests.support.site import submit


def routes(world):
    [photo] = photos_add(world.report, [photo_file()])
    own = submit(world.viewer, world.report.taxon) if world.viewer else world.report
    return [
        *rules("visitor", "api-report-list api-report-geojson"),
        *rules("visitor", "manifest service_worker offline_form offline_taxa sender"),
        *rules("visitor", "report api-report-detail", pk=world.report.pk),
        *rules("visitor", "photo photo_thumbnail", pk=photo.pk),
        *rules("volunteer", "start my_reports report_new api-my-reports"),
        *rules("volunteer", "report_edit report_withdraw api-report-withdrawal", pk=own.pk),
        *rules("manager", "photo_visibility api-photo-detail", pk=photo.pk),
    ]
