"""A version's evaluation, as the library's card."""

from fieldfare.card.blocks import Section, Text
from fieldfare.card.card import Card
from fieldfare.threat.report import model_sections, study_section
from fieldfare.threat.settings import STUDIES
from threats.models import ThreatVersion
from threats.predicting import fitted_model


def evaluation_card(version: ThreatVersion) -> Card:
    *first, data = model_sections(fitted_model(version.folder))
    studies = [study_section(name, rows) for name, rows in version.summary["studies"].items()]
    not_run = [
        Section(STUDIES[name][0], [Text(reason, "notice")])
        for name, reason in version.summary["studies_not_run"].items()
    ]
    return Card(str(version), [*first, *studies, *not_run, data])
