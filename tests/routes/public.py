from tests.support.routes import rules


def routes(world):

    return [
        *rules("visitor", "home report_points outlines api-docs api-schema"),
    ]
