from tests.support.routes import rules


def routes(world):
    return rules("manager", "cleaning cleaning_flagged api-cleaning api-cleaning-flagged")
