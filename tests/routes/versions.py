from tests.support.routes import rules


def routes(world):
    area, version = world.island.area.pk, world.island.good.pk
    return [
        *rules("manager", "api-version-list api-version-train"),
        *rules("manager", "train top_layers api-area-ranking-top-layers", pk=area),
        *rules("manager", "version_promote version_retire", pk=version),
        *rules("manager", "api-version-detail api-version-promote", pk=version),
        *rules("manager", "api-card-diagnostics api-card-layer-sets", pk=version),
        *rules("manager", "version_card version_card_file", pk=version),
        *rules("manager", "version_train_again version_layer_sets", pk=version),
        *rules("manager", "version_picture", pk=version, name="importance.svg"),
        *rules("manager", "version_raster", pk=version, raster="suitable"),
        *rules("manager", "version_tile", pk=version, raster="votes", z=0, x=0, y=0),
    ]
