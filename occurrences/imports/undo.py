"""Taking an import back."""

from typing import Any

from django.db import connection, models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils import timezone
from django.utils.translation import gettext as _

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from occurrences.imports.merge import merged_columns
from occurrences.imports.upsert import refresh_statistics
from occurrences.locks import Lock
from occurrences.models import ImportChange, ImportRun, Observation, Review, Taxon
from occurrences.models.range import TaxonRange
from occurrences.models.taxon import Synonym
from occurrences.signals import observations_changed

RESTORED = {
    **{name: f"b.{name}" for name in (*merged_columns(()), "source_digest")},
    # The taxon may since have been merged into another, or marked sensitive.
    "taxon_id": "coalesce(t.merged_into_id, t.id, o.taxon_id)",
    "sensitive": "b.sensitive OR coalesce(t.sensitive, o.sensitive)",
    # Revisions only count up, so that nobody reviews one while seeing another.
    "revision": "o.revision + (b.revision <> o.revision)::int",
}
RESTORE = f"""
    UPDATE occurrences_observation o SET ({", ".join(RESTORED)}) = (
        SELECT {", ".join(RESTORED.values())} FROM jsonb_populate_record(o, c.before) b
        LEFT JOIN occurrences_taxon t ON t.id = b.taxon_id
    )
    FROM occurrences_importchange c WHERE c.observation_id = o.id AND c.run_id = %s AND o.id IN
"""
HAND_BACK = """
    UPDATE occurrences_observation o
    SET changed_by_import_id = (c.before ->> 'changed_by_import_id')::bigint
    FROM occurrences_importchange c WHERE c.observation_id = o.id AND c.run_id = %s AND o.id IN
"""


@transaction.atomic
def import_undo(*, run_id: int, progress: Progress = silent) -> ImportRun:
    """Remove what an import created and restore what it updated, unless others built on it."""
    Lock.IMPORTS.hold()
    run = ImportRun.objects.filter(pk=run_id).first()
    if run is None:
        raise InputError(_("There is no import number %s.") % run_id)
    if run.undone_at and not run.can_be_undone:
        raise InputError(_("The import of %s has already been undone.") % run)

    refresh_statistics(run)
    updated = Exists(ImportChange.objects.filter(run=run, observation=OuterRef("pk")))
    last_changed = Observation.objects.filter(changed_by_import=run)
    # Reviews that are under way finish first, and later ones wait.
    _execute("SELECT count(*) FROM", last_changed.select_for_update(), alias="AS locked")
    run.kept_changed = (
        Observation.objects.filter(Q(created_by_import=run) | updated)
        .exclude(changed_by_import=run)
        .count()
    )
    reviewed_since = Review.objects.filter(
        observation=OuterRef("pk"), created_at__gt=run.created_at
    )
    restorable = last_changed.filter(updated, ~Exists(reviewed_since))
    removable = last_changed.filter(created_by_import=run).exclude(_protected())

    progress(0.1, _("Restoring and removing reports"))
    _execute(RESTORE, restorable, run.pk)
    derived = [r for r in _relations(Observation) if r.on_delete is models.CASCADE]
    run.removed += _delete(removable.exclude(_pointed_at(derived)))
    # With no taxon the others count for nothing, so whatever was derived from them lets go.
    removable.update(taxon=None, withdrawn=True)
    progress(0.5, _("Scoring the reports against the maps"))
    observations_changed.send(Observation, observations=last_changed)
    progress(0.8, _("Restoring and removing reports"))
    run.restored += _execute(HAND_BACK, restorable, run.pk)
    ImportChange.objects.filter(run=run, observation__changed_by_import__lt=run.pk).delete()
    run.removed += _delete(removable)
    _delete_unused_taxa(run)
    run.kept_reviewed, run.undone_at = last_changed.count(), timezone.now()
    run.save()
    progress(1, _("Finishing"))
    return run


def _execute(
    statement: str, reports: QuerySet[Observation], *parameters: int, alias: str = ""
) -> int:
    """Run a statement that ends on the reports' ids, and return how many rows it touched."""
    ids, more = reports.values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"{statement} ({ids}) {alias}", [*parameters, *more])
        return cursor.rowcount


def _relations(model: type[models.Model]) -> list[Any]:
    return list(get_candidate_relations_to_delete(model._meta))


def _pointed_at(relations: list[Any]) -> Q:
    pointed_at = Q(pk__in=[])
    for relation in relations:
        rows = relation.related_model._base_manager
        pointed_at |= Q(Exists(rows.filter(**{relation.field.name: OuterRef("pk")})))
    return pointed_at


def _protected() -> Q:
    """Reviews, photos and whatever else must not lose its report."""
    keeping = (models.PROTECT, models.RESTRICT)
    return _pointed_at([r for r in _relations(Observation) if r.on_delete in keeping])


def _delete(reports: QuerySet[Observation]) -> int:
    """Do as `reports.delete()` would, which first loads every one of them."""
    for relation in _relations(Observation):
        name = relation.field.name
        dependent = relation.related_model._base_manager.filter(**{f"{name}__in": reports})
        if relation.on_delete is models.CASCADE:
            dependent.delete()
        elif relation.on_delete is models.SET_NULL:
            dependent.update(**{name: None})
    return _execute("DELETE FROM occurrences_observation WHERE id IN", reports)


def _delete_unused_taxa(run: ImportRun) -> None:
    uses = [r for r in _relations(Taxon) if r.related_model not in (Synonym, TaxonRange)]
    uses = [r for r in uses if not getattr(r.related_model, "is_derived", False)]
    untouched = Taxon.objects.filter(
        pk__in=run.added_taxa, sensitive=False, invasive=False, notes=""
    )
    untouched.exclude(_pointed_at(uses)).delete()
