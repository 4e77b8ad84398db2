from tests.support.routes import rules


def routes(world):

    return [
        *rules("visitor", "api-report-list"),
        *rules("visitor", "report api-report-detail", pk=world.report.pk),
        *rules("volunteer", "start my_reports report_new"),
    ]
