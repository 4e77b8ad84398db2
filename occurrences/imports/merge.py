"""The rules, in SQL, by which an incoming row `i` changes the stored report `o`.

One observation may come in several copies: from its own source with more or fewer columns, or
relayed by another. A copy *leads* if it is first-hand. Until one of those has come, the relay that
brought the report leads. A leading copy overwrites what its file states; any copy fills gaps.
"""

from collections.abc import Collection

# For each of the reader's values: its column's blank, and the columns that go with it.
DETAILS = {
    "verification": ("''", "source_verdict", "source_status"),
    "finding": ("'found'", "finding"),
    "wild": ("true", "wild"),
    "harm": ("false", "harm"),
    "voucher": ("false", "voucher"),
    "observer": ("''", "observer_name"),
    "licence": ("''", "licence"),
    "notes": ("''", "notes"),
    "abundance": ("''", "abundance"),
    "infested_area_m2": ("NULL", "infested_area_m2"),
}
# What an expert has ruled on here stays as they saw it.
REVIEWED = """(
    o.review_verdict <> '' OR EXISTS (SELECT FROM occurrences_review WHERE observation_id = o.id)
)"""
# Only a first-hand row leaves its digest.
LEADS = """(i.first_hand OR o.source_digest IS NULL AND EXISTS (
    SELECT FROM occurrences_importrun WHERE id = o.created_by_import_id AND source = %(source)s
))"""
# Relays round coordinates to five or six decimals.
SAME_POINT = "(abs(ST_X(o.point) - i.longitude) < 1e-5 AND abs(ST_Y(o.point) - i.latitude) < 1e-5)"


def merged_columns(stated: Collection[str]) -> dict[str, str]:
    """Return each column's new value, for a file that speaks in full on the `stated` values."""
    columns = {
        "source_id": "i.source_id",
        "sensitive": "o.sensitive OR i.sensitive",
        "vouched": "o.vouched OR i.vouched",
        **_taken_if(f"{LEADS} AND NOT {REVIEWED}", "taxon_id", "source_taxon"),
        **_taken_if(
            f"{_speaks('first_day', 'NULL', 'first_day', stated)} AND NOT {REVIEWED}",
            "first_day",
            "last_day",
        ),
        **_place(stated),
    }
    for value, (blank, *names) in DETAILS.items():
        columns |= _taken_if(_speaks(value, blank, names[0], stated), *names)
    return columns


def _place(stated: Collection[str]) -> dict[str, str]:
    """A true point is never traded for a false one, and a report once hidden stays hidden."""
    # A file with no word on obscuring may hold false points that look true.
    unsaid = "false" if "obscured" in stated else "NOT i.private"
    is_false = f"(i.obscured OR {unsaid} AND o.obscured)"
    may_be_false = f"({is_false} OR {unsaid} AND o.private AND o.source = 'inaturalist')"
    was_false_all_along = f"(i.obscured AND {SAME_POINT})"
    is_worse = f"({may_be_false} AND NOT o.obscured AND NOT {was_false_all_along})"
    is_better = f"(o.obscured AND NOT {is_false} AND NOT {SAME_POINT})"
    moves = f"(({LEADS} OR {is_better}) AND NOT {is_worse} AND NOT {REVIEWED})"
    obscured = f"(CASE WHEN {moves} THEN {is_false} ELSE o.obscured OR {was_false_all_along} END)"
    describes_it = f"({moves} OR {SAME_POINT} AND NOT {is_worse})"
    return {
        **_taken_if(moves, "point"),
        "obscured": obscured,
        "private": f"o.private OR i.private OR (o.obscured OR i.obscured) AND NOT {obscured}",
        "accuracy_m": f"""CASE
            WHEN {obscured} THEN greatest(o.accuracy_m, i.accuracy_m)
            WHEN o.obscured THEN i.accuracy_m
            WHEN {_speaks("accuracy_m", "NULL", "accuracy_m", stated)} AND {describes_it}
                THEN i.accuracy_m
            ELSE o.accuracy_m END""",
        **_taken_if(
            f"{_speaks('locality', repr(''), 'locality', stated)} AND {describes_it}", "locality"
        ),
    }


def _speaks(value: str, blank: str, column: str, stated: Collection[str]) -> str:
    """Whether the row has the say. A blank that the source itself gave is no gap."""
    source_has_spoken = f"""EXISTS (
        SELECT FROM occurrences_importrun
        WHERE source = o.source AND stated ? '{value}' AND id = ANY(o.created_by_import_id || ARRAY(
            SELECT run_id FROM occurrences_importchange WHERE observation_id = o.id
        ))
    )"""
    fills_a_gap = (
        f"o.{column} IS NOT DISTINCT FROM {blank} AND i.{column} IS DISTINCT FROM {blank}"
        f" AND (i.first_hand OR NOT {source_has_spoken})"
    )
    return f"({LEADS} OR {fills_a_gap})" if value in stated else f"({fills_a_gap})"


def _taken_if(condition: str, *names: str) -> dict[str, str]:
    return {name: f"CASE WHEN {condition} THEN i.{name} ELSE o.{name} END" for name in names}
