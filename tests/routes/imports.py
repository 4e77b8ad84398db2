from tests.support.routes import rules


def routes(world):

    return [
        *rules("manager", "imports"),
    ]
