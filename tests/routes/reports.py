from occurrences.photos import photos_add
from tests.support.photos import photo_file
from tests.support.routes import rules


def routes(world):
    [photo] = photos_add(world.report, [photo_file()])
    return [
        *rules("visitor", "api-report-list"),
        *rules("visitor", "report api-report-detail", pk=world.report.pk),
        *rules("visitor", "photo photo_thumbnail", pk=photo.pk),
        *rules("volunteer", "start my_reports report_new"),
        *rules("manager", "photo_visibility", pk=photo.pk),
    ]
