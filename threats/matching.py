"""Which taxon each assessment is of. The library decides, from the site's names and synonyms."""

from collections import defaultdict
from collections.abc import Collection

import pandas as pd
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from fieldfare.names import clean_name, name_key
from fieldfare.threat.labels import latest_labels, match_assessments
from occurrences.bulk import copy_out
from occurrences.locks import Lock
from occurrences.models.taxon import ChecklistName, Synonym, Taxon
from occurrences.taxa.matching import checklist_matches
from occurrences.taxa.naming import taxa_by_key
from threats.models import Assessment, AssessmentImport, Reason
from threats.selectors import names_digest

FACTS = {"name": str, "category": str, "criteria": str, "year": float}
MATCH = "(m.taxon, m.by_synonym, m.reason, m.candidates)"
STORE = f"""
    UPDATE threats_assessment a SET (taxon_id, by_synonym, reason, candidates) = {MATCH}
    FROM jsonb_to_recordset(%s::jsonb)
        AS m(id bigint, taxon bigint, by_synonym bool, reason text, candidates jsonb)
    WHERE a.id = m.id
        AND (a.taxon_id, a.by_synonym, a.reason, a.candidates) IS DISTINCT FROM {MATCH}
"""


@transaction.atomic
def assessments_match() -> None:
    """Match every assessment to the names as they now are."""
    Lock.NAMES.hold()
    # Most of a Red List export is of taxa that the site has never heard of.
    relevant = ~Q(reason=Reason.UNMATCHED) | Q(chosen__isnull=False)
    for names in (Taxon, Synonym, ChecklistName):
        relevant |= Q(key__in=names._default_manager.values("key"))
    _match(Assessment.objects.filter(relevant))
    AssessmentImport.objects.update(names_digest=names_digest())


def assessments_follow_merge(source: Taxon, target: Taxon) -> None:
    theirs = Assessment.objects.filter(taxon__in=[source, target])
    _match(Assessment.objects.filter(key__in=theirs.values("key")))


def labels_until(year: int | None = None) -> pd.DataFrame:
    """Return each taxon's latest assessment up to a year, by the taxon's name, with `taxon_id`."""
    matched = Assessment.objects.filter(taxon__isnull=False).order_by("pk")
    rows = copy_out(matched, {**FACTS, "by_synonym": bool, "taxon_id": int, "taxon__name": str})
    return latest_labels(rows.rename(columns={"taxon__name": "taxon"}), until=year).rows


def _match(assessments: QuerySet[Assessment]) -> None:
    columns = {"id": int, "key": str, "source_taxon_id": str, "choice": float, **FACTS}
    chosen = assessments.annotate(choice=Coalesce("chosen__merged_into", "chosen")).order_by("pk")
    rows = copy_out(chosen, columns).rename(columns={"source_taxon_id": "taxon_id"})
    if rows.empty:
        return
    taxa, meanings = _meanings(set(rows["name"]))
    synonyms = [(key, name) for key, names in meanings.items() for name in names]
    rows = match_assessments(rows, taxa, synonyms=synonyms)
    is_chosen = rows["choice"].notna()
    rows["taxon"] = rows["choice"].fillna(rows["taxon"].map(taxa).astype(float)).astype("Int64")
    rows.loc[is_chosen, ["reason", "by_synonym"]] = "", False

    spellings = rows.groupby("key")["name"].agg(set)
    rows["candidates"] = [
        sorted(meanings[key] or spellings[key] | {clean_name(name)})
        if reason in (Reason.AMBIGUOUS, Reason.HETEROTYPIC)
        else None
        for key, name, reason in zip(rows["key"], rows["name"], rows["reason"], strict=True)
    ]
    unused = latest_labels(rows).unused.set_index("id")["reason"]
    rows["reason"] = unused.reindex(rows["id"], fill_value="").to_numpy()
    matches = rows[["id", "taxon", "by_synonym", "reason", "candidates"]]
    with connection.cursor() as cursor:
        cursor.execute(STORE, [matches.to_json(orient="records")])


def _meanings(names: Collection[str]) -> tuple[dict[str, int], dict[str, set[str]]]:
    """Return the taxa that these names may mean, and what each name that is not accepted means."""
    keys = {name: name_key(name) for name in names}
    own = taxa_by_key(set(keys.values()))
    unsettled = [name for name in names if keys[name] not in own or own[keys[name]].provisional]
    meanings: dict[str, set[str]] = defaultdict(set)
    for name, match in checklist_matches(set(map(clean_name, unsettled))).items():
        if match.candidates:
            # It may also mean itself, so even one candidate leaves it in doubt.
            meanings[name_key(name)] |= {name, *match.candidates}
        elif name_key(match.name) != name_key(name):
            meanings[name_key(name)].add(match.name)
    listed = taxa_by_key({name_key(name) for names in meanings.values() for name in names})
    for key, taxon in own.items():
        if taxon.key != key and len(meanings[key]) < 2:
            meanings[key] = {taxon.name}
    for key, meant in meanings.items():
        meanings[key] = {listed[k].name if (k := name_key(n)) in listed else n for n in meant}
    taxa = [*own.values(), *listed.values()]
    return {t.name: t.pk for t in taxa if len(meanings.get(t.key, ())) < 2}, meanings
