"""What each row says was seen, and how far its source vouches for it."""

import numpy as np

from fieldfare.names import LONGEST_NAME, clean_name
from fieldfare.records.column import Column, Floats, Mask
from fieldfare.records.identity import is_inaturalist_dataset
from fieldfare.records.numbers import read_numbers, read_test
from fieldfare.records.sheet import Sheet
from fieldfare.records.vocabulary import (
    FINDINGS,
    FLAGS,
    VERIFICATIONS,
    says_no,
    says_something,
    says_yes,
    translate,
)

_ACRE_M2 = 4046.8564224
_AREA_UNITS = {"m2": 1, "m²": 1, "sq m": 1, "ha": 10_000, "acre": _ACRE_M2, "acres": _ACRE_M2}
_PRESERVED = "^preserved.?specimen$"
# A file speaks in full on one of the reader's values if it has any of these fields.
_STATED_BY = {
    "verification": "verification status",
    "first_day": "date year",
    "accuracy_m": "accuracy public_accuracy grid_reference distance_km",
    "obscured": "obscured generalised withheld",
    "finding": "finding presence status absence count abundance",
    "wild": "wild captive establishment exotic_code",
    "voucher": "voucher basis review_method",
    "abundance": "abundance count",
    "infested_area_m2": "infested_area infested_acres",
    **{field: field for field in ("harm", "observer", "licence", "locality", "notes")},
}


def stated_values(sheet: Sheet) -> frozenset[str]:
    stated = {
        value
        for value, fields in _STATED_BY.items()
        if any(field in sheet for field in fields.split())
    }
    # GBIF's simple download has the counts, but not the other quantities that its archive has.
    if sheet.source.key == "gbif" and "abundance" not in sheet:
        stated.discard("abundance")
    return frozenset(stated)


def read_taxa(sheet: Sheet) -> Column:
    names = sheet["taxon"]
    # GBIF's `species` is the accepted name, but loses a subspecies.
    accepted = sheet["accepted_species"]
    names = names.put(accepted.filled() & ~sheet["infraspecific_epithet"].filled(), accepted)
    if "genus" in sheet:
        names = _with_genus(sheet["genus"], names.otherwise(sheet["epithet"]))
    taxa = names.compact().convert(clean_name)
    nameless = ~taxa.filled() | taxa.matches(r"^((grand|sub) ?)?(totals?|sum|average|mean):?$")
    nameless |= taxa.matches(f"(?s).{{{LONGEST_NAME + 1}}}")
    sheet.skip_value(nameless, "no_taxon", "taxon", "is not a name")
    return taxa


def _with_genus(genera: Column, names: Column) -> Column:
    """Complete the names that are a bare epithet, as in a sheet with Genus and Species."""
    bare = names.parse(lambda name: name[:1] == name[:1].lower(), bool) & ~names.matches(r"\s")
    pairs, codes = np.unique(genera.codes.astype(np.int64) << 32 | names.codes, return_inverse=True)
    genus, name = genera.distinct(), names.distinct()
    joined = [f"{genus[pair >> 32]} {name[pair & 0xFFFFFFFF]}" for pair in pairs.tolist()]
    return names.put(bare & genera.filled(), Column.of(joined, codes))


def read_verification(sheet: Sheet) -> tuple[Column, Column]:
    """Return each row's status in its source's words, and in ours."""
    status = sheet["verification"]
    if "verification" not in sheet and translate(sheet["status"], VERIFICATIONS).filled().any():
        # A column called just "status" may as well hold "native" or "endangered".
        status = sheet["status"]
    verification = translate(status, VERIFICATIONS)

    specimens = sheet["basis"].matches(_PRESERVED) & ~verification.filled()
    verification = verification.put(specimens, "verified")
    status = status.put(specimens, sheet["basis"])

    # iNaturalist sends GBIF only its research-grade records.
    research = is_inaturalist_dataset(sheet)
    verification, status = verification.put(research, "verified"), status.put(research, "research")

    doubted = sheet["credibility"].matches("^(possible|unable to confirm)$")
    verification = verification.put(doubted & ~verification.equals("rejected"), "unverified")
    status = status.put(doubted, sheet["credibility"])

    # Where other rows are marked, an unmarked one has not been verified.
    reviewed = "verification" in sheet and sheet.source.key not in ("gbif", "darwin_core")
    unmarked = status.filled() | (reviewed and status.filled().any())
    return status, verification.put(unmarked & ~verification.filled(), "unverified")


def read_findings(sheet: Sheet, mark: str) -> Column:
    stated = {}
    for field in ("finding", "presence"):
        counted = read_test(sheet[field], mark, lambda count: count > 0)
        stated[field] = translate(sheet[field], FINDINGS).put(counted, "found")
        unknown = sheet[field].filled() & ~stated[field].filled()
        sheet.skip_value(unknown, "unreadable_finding", field, "says neither found nor not found")
    status = sheet["status"].put(translate(sheet["status"], FLAGS).filled(), "")
    findings = stated["finding"].otherwise(translate(status, FINDINGS))
    absent = stated["presence"].equals("not_found") | says_yes(sheet["absence"])
    # An eradicated site is rightly also "absent" now, but it still shows that the habitat suits.
    findings = findings.put(absent & ~findings.equals("eradicated"), "not_found")
    none_counted = read_test(read_abundance(sheet), mark, lambda count: count == 0)
    findings = findings.otherwise(stated["presence"])
    return findings.put(none_counted & ~findings.filled(), "not_found").otherwise("found")


def read_abundance(sheet: Sheet) -> Column:
    # eBird's X is "present, not counted".
    counts = sheet["count"].replace("^[xX]$", "")
    return sheet["abundance"].otherwise(counts).replace(r"^(\d+)[.,]0$|^(0)+[.,]?0*$", r"\1\2")


def read_infested_area(sheet: Sheet, mark: str) -> Floats:
    if "infested_area" not in sheet and "infested_acres" not in sheet:
        return np.broadcast_to(np.nan, len(sheet))
    area = read_numbers(sheet["infested_area"], mark, _AREA_UNITS)
    area = np.where(np.isnan(area), read_numbers(sheet["infested_acres"], mark) * _ACRE_M2, area)
    # Reporting apps write 0 where nothing was measured.
    return np.where(area > 0, area, np.nan)


def read_wild(sheet: Sheet) -> Mask:
    kept = r"^(captive|cultivated|managed|planted)\b"
    return ~(
        says_no(sheet["wild"])
        | says_yes(sheet["captive"])
        | sheet["wild"].matches(kept)
        | sheet["captive"].matches(kept)
        | sheet["establishment"].matches(kept)
        | sheet["introduction"].matches(kept)
        | sheet["basis"].matches("^(living|fossil).?specimen$")
        | sheet["exotic_code"].matches("^x$")
    )


def read_vouchers(sheet: Sheet) -> Mask:
    return (
        says_something(sheet["voucher"])
        | sheet["basis"].matches(_PRESERVED)
        | sheet["review_method"].matches("specimen")
    )
