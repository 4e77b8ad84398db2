from tests.support.routes import rules


def routes(world):

    return [
        *rules("visitor", "api-taxon-list"),
        *rules("visitor", "api-taxon-detail", pk=world.island.good.taxon.pk),
    ]
