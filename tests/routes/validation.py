from tests.support.routes import rules
from validation.frozen.services import report_freeze, report_share


def routes(world):
    area, version = world.island.area.pk, world.island.good.pk
    frozen = report_share(report=report_freeze(area=world.island.area), shared=True)
    return [
        *rules("manager", "dashboard api-frozen-report-list"),
        *rules("manager", "accuracy retrain api-area-accuracy api-area-retrain", pk=area),
        *rules("manager", "accuracy_plot accuracy_today area_terms api-area-terms", pk=area),
        *rules("manager", "import_map api-area-import-map frozen_reports", pk=area),
        *rules("manager", "accuracy_file api-area-accuracy-file", pk=area, ending="csv"),
        *rules("manager", "version version_points api-version-accuracy", pk=version),
        *rules("manager", "version_details version_today api-version-accuracy-details", pk=version),
        *rules("manager", "version_pick_rule api-version-pick-rule", pk=version),
        *rules("manager", "frozen_report frozen_share", pk=frozen.pk),
        *rules("manager", "api-frozen-report-detail api-frozen-report-link", pk=frozen.pk),
        *rules("manager", "frozen_file api-frozen-report-file", pk=frozen.pk, ending="csv"),
        *rules("visitor", "shared_report", token=frozen.token),
        *rules("visitor", "shared_file", token=frozen.token, ending="csv"),
    ]
