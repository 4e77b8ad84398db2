from tests.support.routes import rules


def routes(world):
    area, version = world.island.area.pk, world.island.good.pk
    return [
        *rules("manager", "dashboard"),
        *rules("manager", "accuracy retrain api-area-accuracy api-area-retrain", pk=area),
        *rules("manager", "version version_points api-version-accuracy", pk=version),
    ]
