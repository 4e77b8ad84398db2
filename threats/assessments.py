"""Importing assessments, and taking them out again."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.names import name_key
from fieldfare.progress import Progress, silent
from fieldfare.threat.assessments import read_assessments
from occurrences.bulk import copy_in, copy_out
from occurrences.locks import Lock
from occurrences.models import Taxon
from threats.matching import assessments_match
from threats.models import Assessment, AssessmentImport, Reason
from threats.selectors import match_counts


@dataclass(frozen=True)
class Imported:
    created: int
    unchanged: int
    skipped: dict[str, int]
    # Of all the site's assessments: `standing`, and each reason for giving no label.
    matches: dict[str, int]

    def as_json(self) -> dict[str, Any]:
        return {"read": self.created + self.unchanged + sum(self.skipped.values()), **vars(self)}

    def summary(self) -> list[str]:
        lines = [_("Added {created:,} assessments. {unchanged:,} were here.").format(**vars(self))]
        lines += [
            f"{_('Skipped')}, {why.replace('_', ' ')}: {n:,}." for why, n in self.skipped.items()
        ]
        labels = {"standing": _("Taxa that now have an assessment"), **dict(Reason.choices)}
        return lines + [f"{labels[why]}: {count:,}." for why, count in self.matches.items()]


def assessments_import(
    *, path: Path, scope: str | None = None, user: User | None = None, progress: Progress = silent
) -> Imported:
    """Store the rows that the site lacks, all or none. It adds no taxa."""
    progress(0, "Reading the file")
    found = read_assessments(path, scope=scope)
    rows = found.rows.rename(columns={"taxon_id": "source_taxon_id"})
    facts = rows.drop(columns="row").astype("string").fillna("").to_numpy()
    rows["digest"] = [hashlib.sha256("\t".join(row).encode()).hexdigest() for row in facts]
    skipped = found.skipped["reason"].value_counts().to_dict()
    progress(0.3, "Matching the names")
    with transaction.atomic():
        Lock.NAMES.hold()
        known = copy_out(Assessment.objects.all(), {"digest": str})["digest"]
        new = rows[~rows["digest"].isin(known)].drop_duplicates("digest")
        if len(new):
            _store(new, path.name, len(rows) + len(found.skipped), skipped, user)
        assessments_match()
        progress(1, "Saving")
    return Imported(len(new), len(rows) - len(new), skipped, match_counts())


@transaction.atomic
def import_remove(source: AssessmentImport) -> None:
    """Remove the assessments that a file added. Versions that they trained stay as they are."""
    Lock.NAMES.hold()
    source.delete()
    assessments_match()


@transaction.atomic
def assessment_assign(*, assessment: Assessment, taxon: Taxon | None) -> None:
    """Say which taxon an assessment is of or, with None, leave that to its name again."""
    Lock.NAMES.hold()
    Assessment.objects.filter(pk=assessment.pk).update(chosen=taxon)
    assessments_match()


def _store(
    rows: pd.DataFrame, file_name: str, read: int, skipped: dict[str, int], user: User | None
) -> None:
    source = AssessmentImport.objects.create(
        file_name=file_name, read=read, created=len(rows), skipped=skipped, imported_by=user
    )
    table = rows.assign(source_id=source.pk, key=rows["name"].map(name_key))
    copy_in(Assessment._meta.db_table, table)
