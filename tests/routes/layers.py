from tests.support.routes import rules


def routes(world):
    area = world.island.area
    return [
        *rules("visitor", "api-area-list"),
        *rules("visitor", "api-area-detail", pk=area.pk),
        *rules("manager", "area_new"),
        *rules("manager", "layers", pk=area.pk),
        *rules("manager", "layer_withdraw", pk=area.layers.first().pk),
    ]
