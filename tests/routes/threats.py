from tempfile import TemporaryDirectory

from config.demo.threats import add_flora, add_threat_model
from fieldfare.progress import silent
from fieldfare.simulation.flora import simulate_flora
from tests.support.routes import rules
from tests.support.threats import QUICK
from threats.models import Assessment, WorldLayer


def routes(world):
    with TemporaryDirectory() as folder:
        add_flora(flora := simulate_flora(folder, taxa=40))
        version = add_threat_model(flora, silent, QUICK)
    assessment, layer = Assessment.objects.first(), WorldLayer.objects.get()
    steps = ("retrain", "promote", "retire")
    of_a_version = " ".join(f"threat_model_{step} api-threat-model-{step}" for step in steps)
    return [
        *rules("visitor", "threats threat_priorities threat_richness"),
        *rules("visitor", "api-threats api-threat-priorities api-threat-richness api-threat-table"),
        *rules("visitor", "threat threat_picture api-threat", pk=assessment.taxon_id),
        *rules("manager", "threat_models threat_train threat_changes threat_layers assessments"),
        *rules("manager", "api-threat-changes api-threat-model-list api-threat-layer-list"),
        *rules("manager", "api-assessment-list api-assessment-import-list"),
        *rules(
            "manager", "assessment api-assessment-detail api-assessment-assign", pk=assessment.pk
        ),
        *rules(
            "manager", "assessments_remove api-assessment-import-detail", pk=assessment.source_id
        ),
        *rules("manager", "threat_layer_withdraw api-threat-layer-detail", pk=layer.pk),
        *rules("manager", "threat_model threat_model_file api-threat-model-detail", pk=version.pk),
        *rules("manager", of_a_version, pk=version.pk),
        *rules("manager", "threat_model_picture", pk=version.pk, name="tree.svg"),
    ]
