"""Why some of an area's maps score better than others."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd
from django.utils.translation import gettext as _

from fieldfare.derived.regression import regress
from fieldfare.derived.traits import read_traits
from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from models_app.analysis.selectors import habitat_versions
from models_app.analysis.storing import making
from models_app.models import Analysis, AnalysisKind
from occurrences.models import StudyArea
from occurrences.taxa.naming import taxa_by_key

FEWEST_TAXA = 4


def performance_explain(
    *,
    area: StudyArea,
    traits: Path | None = None,
    interactions: bool = False,
    progress: Progress = silent,
) -> Analysis:
    """Regress the current versions' cross-validated AUC on their records, group and traits."""
    progress(0, "Fitting the regression")
    versions = [version for version in habitat_versions(area) if not version.is_imported]
    if len(versions) < FEWEST_TAXA:
        raise InputError(
            _("This needs maps of at least %(fewest)s taxa, and %(area)s has %(count)s.")
            % {"fewest": FEWEST_TAXA, "area": area, "count": len(versions)}
        )
    points = [
        {
            "taxon": version.taxon.name,
            "auc": version.summary["ensemble"]["cv_auc"],
            "records": version.summary["presences"],
            "group": version.taxon.group.casefold() or _("no group"),
        }
        for version in versions
    ]
    table = pd.DataFrame(points).set_index("taxon")
    given = _traits_by_taxon(traits, table.index) if traits else table[[]]
    # A column of the file that is named group takes the place of the site's groups.
    predictors = table[["records", "group"]].assign(**dict(given.items()))
    found = regress(table["auc"], predictors, interacting=tuple(given) if interactions else ())
    title = _("Performance of %(count)s taxa") % {"count": found.taxa}
    analysis = Analysis(area=area, kind=AnalysisKind.REGRESSION, title=title)
    varies = table["records"].nunique() > 1
    pearson = float(table["auc"].corr(table["records"])) if varies else None
    with making(analysis, versions):
        analysis.figures = asdict(found) | {"points": points, "pearson": pearson}
    return analysis


def _traits_by_taxon(path: Path, names: pd.Index) -> pd.DataFrame:
    traits = read_traits(path)
    accepted = {key: taxon.name for key, taxon in taxa_by_key(list(traits.index)).items()}
    traits.index = traits.index.map(accepted)
    traits = traits[traits.index.isin(names)]
    if traits.empty:
        raise InputError(_("%(file)s names no taxon that has a map here.") % {"file": path.name})
    if traits.index.has_duplicates:
        twice = {"file": path.name, "taxon": traits.index[traits.index.duplicated()][0]}
        raise InputError(_("%(file)s has two rows that mean %(taxon)s.") % twice)
    return traits.reindex(names)
