from tests.support.routes import rules


def routes(world):

    return [
        *rules("expert", "review_queue api-review-list"),
        *rules("expert", "review", pk=world.report.pk),
        *rules("expert", "api-review-detail", pk=world.review.pk),
    ]
