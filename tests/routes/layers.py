from tests.support.routes import rules


def routes(world):
    area = world.island.area
    layer = area.layers.first()
    return [
        *rules("visitor", "api-area-list"),
        *rules("visitor", "api-area-detail", pk=area.pk),
        *rules("manager", "area_new api-layer-list api-layer-derive api-layer-fetch"),
        *rules("manager", "layers layer_derive layer_catalogue", pk=area.pk),
        *rules("manager", "layer layer_raster layer_withdraw api-layer-detail", pk=layer.pk),
        *rules("manager", "layer_tile", pk=layer.pk, z=0, x=0, y=0),
    ]
