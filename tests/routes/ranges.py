from occurrences.ranges.updating import ranges_catch_up
from tests.support.routes import rules


def routes(world):
    ranges_catch_up()
    taxon = world.report.taxon_id
    return [
        *rules("visitor", "ranges api-range-list api-range-table"),
        *rules("visitor", "range", pk=taxon),
        *rules("visitor", "api-range-detail api-range-shape", taxon=taxon),
        *rules("expert", "api-range-points api-range-hulls"),
        *rules("expert", "range_leave_out range_put_back", pk=taxon),
        *rules("expert", "api-range-left-out", taxon=taxon),
        *rules("expert", "api-range-put-back", taxon=taxon, report=world.report.pk),
    ]
