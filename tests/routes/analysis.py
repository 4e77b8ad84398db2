from models_app.analysis.of_area import richness_map
from models_app.models import AnalysisKind, Scenario
from tests.support.routes import rules


def routes(world):
    area = world.island.area
    analysis = richness_map(area=area).pk
    scenario = Scenario.objects.get_or_create(area=area, name="2050", layers=[])[0].pk
    starts = " ".join(f"api-analysis-{kind}" for kind in AnalysisKind.values)
    return [
        *rules("manager", f"api-analysis-list api-scenario-list {starts}"),
        *rules("manager", "analyses", pk=area.pk),
        *rules("manager", "analysis_new", pk=area.pk, kind="comparison"),
        *rules("manager", "version_maps", pk=world.island.good.pk),
        *rules("manager", "analysis analysis_delete api-analysis-detail", pk=analysis),
        *rules("manager", "analysis_raster", pk=analysis, raster="richness"),
        *rules("manager", "analysis_tile", pk=analysis, raster="predicted", z=0, x=0, y=0),
        *rules("manager", "scenario_delete api-scenario-detail", pk=scenario),
    ]
