from fieldfare.improvement.backtest import ARMS, summarised
from tests.support.routes import rules
from tests.validation.look_alikes import look_alike
from validation.improving.comparing import comparison_make
from validation.models.retraining import Backtest


def routes(world):
    area, current = world.island.area, world.island.failing
    candidate = look_alike(current)
    change = comparison_make(candidate, current).pk
    arms = {arm: {"hits": 8, "rate": 0.8, "suitable_share": 0.3} for arm in ARMS}
    figures = summarised([{"taxon": current.taxon.name, "year": 2022, "reports": 10, **arms}])
    backtest = Backtest.objects.create(area=area, first_year=2021, last_year=2021, figures=figures)
    return [
        *rules("manager", "retraining backtests drivers", pk=area.pk),
        *rules("manager", "api-area-policy api-area-backtests api-area-drivers", pk=area.pk),
        *rules("manager", "backtest api-backtest", pk=backtest.pk),
        *rules("manager", "version_comparison version_timeline", pk=candidate.pk),
        *rules("manager", "api-version-comparison api-version-timeline", pk=candidate.pk),
        *rules("manager", "change_raster", pk=change),
        *rules("manager", "change_tile", pk=change, z=0, x=0, y=0),
    ]
