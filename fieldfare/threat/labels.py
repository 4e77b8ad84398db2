"""From assessments to one label for each taxon. Where there is doubt, there is no label."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from fieldfare.names import clean_name, name_key
from fieldfare.threat.categories import LABELLED, THREATENED

# A new genus may change an epithet's gender.
_GENDER_ENDING = re.compile(r"(?<=\w\w)(us|um|a|is|e)$")
_MISAPPLIED = re.compile(r"\bauct\b|\bp\. ?p\.|pro parte")


@dataclass(frozen=True)
class Labels:
    # By taxon: the chosen assessment's columns, and `threatened`, which DD, NE and EX leave empty.
    rows: pd.DataFrame
    # The assessments that give no label, with a `reason`.
    unused: pd.DataFrame


def label_taxa(
    assessments: pd.DataFrame,
    taxa: Iterable[str],
    *,
    synonyms: Iterable[tuple[str, str]] = (),
    until: int | None = None,
) -> Labels:
    """Match assessments to taxa by name, and keep each taxon's latest up to the year `until`."""
    return latest_labels(match_assessments(assessments, taxa, synonyms=synonyms), until=until)


def match_assessments(
    assessments: pd.DataFrame, taxa: Iterable[str], *, synonyms: Iterable[tuple[str, str]] = ()
) -> pd.DataFrame:
    """Add `taxon` and `by_synonym`, or a `reason`: unmatched, ambiguous or heterotypic_synonym.

    `synonyms` are pairs of a name and its accepted name. Only one that keeps the epithet carries
    an assessment over: a rare species that was sunk into a common one does not make it rare.
    """
    accepted, placed = defaultdict(set), defaultdict(set)
    for taxon in taxa:
        accepted[name_key(taxon)].add(taxon)
    for synonym, taxon in synonyms:
        placed[name_key(synonym)].add(name_key(taxon))

    def match(name: str) -> tuple[str | None, bool, str]:
        key = name_key(name)
        targets = {key} if key in accepted else placed.get(key, set())
        found = [taxon for target in targets for taxon in accepted.get(target, ())]
        if not found:
            return None, False, "unmatched"
        if len(found) > 1 or len(targets) > 1 or _MISAPPLIED.search(name):
            return None, False, "ambiguous"
        if key not in accepted and not _same_type(key, name_key(found[0])):
            return None, False, "heterotypic_synonym"
        return found[0], key not in accepted, ""

    matches = pd.DataFrame(
        map(match, assessments["name"]),
        columns=["taxon", "by_synonym", "reason"],
        index=assessments.index,
    )
    rows = assessments.assign(**matches)
    homonyms = _homonyms(rows) & (rows["reason"] == "")
    return rows.assign(
        taxon=rows["taxon"].mask(homonyms), reason=rows["reason"].mask(homonyms, "ambiguous")
    )


def latest_labels(matched: pd.DataFrame, *, until: int | None = None) -> Labels:
    """Choose among rows with a `taxon`, `category` and `year`. Other columns come along.

    It adds the reasons after_cutoff, undated (only with `until`), superseded and conflicting.
    """
    defaults = {"reason": "", "by_synonym": False, "criteria": ""}
    rows = matched.assign(**{k: v for k, v in defaults.items() if k not in matched})
    rows = rows.reset_index(drop=True).astype({"year": "Int64", "reason": str, "by_synonym": bool})
    year = rows["year"].astype(float)

    def set_aside(faulty: pd.Series, reason: str) -> None:
        rows.loc[faulty & (rows["reason"] == ""), "reason"] = reason

    def of_taxon(values: pd.Series, how: str) -> pd.Series:
        return values.where(rows["reason"] == "").groupby(rows["taxon"]).transform(how)

    set_aside(rows["taxon"].isna(), "unmatched")
    if until is not None:
        set_aside(year > until, "after_cutoff")
        set_aside(year.isna(), "undated")
    set_aside(year < of_taxon(year, "max"), "superseded")
    by_synonym = rows["by_synonym"].astype(float)
    set_aside(by_synonym > of_taxon(by_synonym, "min"), "superseded")
    set_aside(of_taxon(rows["category"], "nunique") > 1, "conflicting")
    # Of rows that agree, a dated one stays.
    left = rows[rows["reason"] == ""].sort_values("year", kind="stable")
    rows.loc[left.index[left["taxon"].duplicated()], "reason"] = "superseded"

    chosen = rows[rows["reason"] == ""].drop(columns="reason").set_index("taxon")
    threatened = chosen["category"].isin(THREATENED).astype("boolean")
    chosen["threatened"] = threatened.where(chosen["category"].isin(LABELLED))
    return Labels(chosen, rows[rows["reason"] != ""])


def _same_type(key: str, accepted_key: str) -> bool:
    """A species that became a subspecies keeps its type too, but one that was sunk does not."""
    words, accepted = key.split(), accepted_key.split()
    stems = {_GENDER_ENDING.sub("", name[-1]) for name in (words, accepted)}
    # An autonym's assessment covers only a part of its species.
    is_autonym = len(words) > 2 and words[1] == words[-1]
    return len(stems) == 1 and not is_autonym


def _homonyms(rows: pd.DataFrame) -> pd.Series:
    """Mark the names that stand for several taxa, as identifiers or authors show."""
    keys = rows["name"].map(name_key)
    shared = rows[keys.duplicated(keep=False)]
    authors = [
        re.sub(r"[\W\d]", "", name.removeprefix(bare)) if name.startswith(bare) else ""
        for name, bare in zip(shared["name"], map(clean_name, shared["name"]), strict=True)
    ]
    marks = pd.DataFrame({"authors": authors, "id": shared.get("taxon_id", "")}, index=shared.index)
    counts = marks.mask(marks == "").groupby(keys).nunique()
    return keys.isin(counts.index[(counts > 1).any(axis=1)])
