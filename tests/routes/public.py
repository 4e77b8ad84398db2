from tests.support.routes import rules


def routes(world):
    good = world.island.good
    return [
        *rules("visitor", "home report_points outlines api-docs api-schema"),
        *rules("visitor", "explore near_me species_list api-likely"),
        *rules("visitor", "species api-taxon-season", pk=good.taxon.pk),
        *rules("visitor", "habitat_tile", pk=good.pk, z=0, x=0, y=0),
    ]
