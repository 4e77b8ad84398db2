from tests.support.routes import rules


def routes(world):
    return [*rules("visitor", "export"), *rules("visitor", "api-export", ending="csv")]
