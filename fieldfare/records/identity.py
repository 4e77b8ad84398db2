"""Give each row the source and identifier under which a site stores it."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fieldfare.names import name_key
from fieldfare.records.column import Column, Floats, Mask
from fieldfare.records.sheet import Sheet

Values = Mapping[str, Column | NDArray[Any]]

_INATURALIST_DATASET = "50c9509d-22c7-4a22-a47d-8c48425ef4a7"
_INATURALIST_ORIGIN = r"^(?:iNat:|https?://(?:www\.)?inaturalist\.org/observations/)(\d+)$"
_GLOBALLY_UNIQUE = (
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|^(urn:(uuid|lsid|catalog):|https?://|ark:|doi:)\S+$"
)
MAX_ID_LENGTH = 200
_BATCH_ROWS = 50_000


def is_inaturalist_dataset(sheet: Sheet) -> Mask:
    return sheet["dataset"].equals(_INATURALIST_DATASET)


def given_identities(sheet: Sheet) -> tuple[Column, Column]:
    """Return sources and given identifiers. Call it last: only a usable row can be repeated."""
    ids = _given_ids(sheet)
    numbers = _inaturalist_numbers(sheet)
    relayed = numbers.filled()
    sources = Column.constant(sheet.source.key, len(sheet)).put(relayed, "inaturalist")
    ids = ids.put(relayed, numbers).compact()

    repeated = _repeats(sheet.usable & ids.filled(), ids.codes, relayed)
    sheet.skip_value(repeated, "repeated_id", "id", "names a record that an earlier row has")
    if "shared_checklist" in sheet:
        _skip_shared_checklists(sheet, ids)
    return sources, ids


def read_identities(sheet: Sheet, values: Values, x: Floats, y: Floats) -> tuple[Column, Column]:
    """Return sources and identifiers, with one made up for each row that has none."""
    sources, ids = given_identities(sheet)
    nameless = sheet.usable & ~ids.filled()
    if nameless.any():
        codes = np.maximum(np.cumsum(nameless) - 1, 0)
        ids = ids.put(nameless, Column(_derived_ids(nameless, values, x, y), codes))
    return sources, ids


def published_uuids(sheet: Sheet) -> Column:
    """Return the UUID in each `urn:uuid:` identifier, by which a site knows its own reports."""
    origins = _origins(sheet)
    origins = origins.put(~origins.matches("^urn:uuid:"), "").compact()
    return Column(pc.utf8_lower(pc.utf8_slice_codeunits(origins.values, 9)), origins.codes)


def _origins(sheet: Sheet) -> Column:
    """Return the identifiers that the rows' first publishers gave them."""
    return sheet["id" if sheet.source.id_pattern is None else "origin"]


def _given_ids(sheet: Sheet) -> Column:
    ids, pattern = sheet["id"], sheet.source.id_pattern
    if pattern is None:
        short = ids.spread(pc.utf8_length(ids.values)) <= MAX_ID_LENGTH
        return ids.put(~(ids.matches(_GLOBALLY_UNIQUE) & short), "")
    if (ids.filled() & ~ids.matches(f"^{pattern}$")).any():
        # A spreadsheet may have formatted the number.
        ids = ids.replace(r"[.,]0{1,2}$", "").replace(r"[,.'’\pZ](\d{3})", r"\1")
        broken = ids.filled() & ~ids.matches(f"^{pattern}$")
        sheet.skip_value(broken, "unreadable_id", "id", "is not one of the service's identifiers")
    return ids


def _inaturalist_numbers(sheet: Sheet) -> Column:
    origins = _origins(sheet)
    origins = origins.put(~origins.matches(_INATURALIST_ORIGIN), "")
    catalogue = sheet["catalogue_number"]
    return origins.replace(f"(?i){_INATURALIST_ORIGIN}", r"\1").put(
        is_inaturalist_dataset(sheet) & catalogue.matches(r"^\d+$"), catalogue
    )


def _repeats(among: Mask, *keys: NDArray[Any]) -> Mask:
    repeated = np.zeros_like(among)
    repeated[among] = pd.DataFrame(dict(enumerate(key[among] for key in keys))).duplicated()
    return repeated


def _skip_shared_checklists(sheet: Sheet, ids: Column) -> None:
    """Keep one copy of a sighting that eBird lists for each member of a party."""
    groups = sheet["shared_checklist"]
    # By identifier, so that the same copy stays however the file is sorted.
    order = np.argsort(ids.spread(pc.rank(ids.values)))
    copies = np.zeros(len(sheet), dtype=bool)
    copies[order] = _repeats(
        (sheet.usable & groups.filled())[order], groups.codes[order], sheet["taxon"].codes[order]
    )
    sheet.skip_value(copies, "shared_checklist", "shared_checklist", "already has this sighting")


def _derived_ids(rows: Mask, values: Values, x: Floats, y: Floats) -> pa.Array:
    """Name each row after what was seen, where, when and by whom.

    Stored records depend on this recipe: a change to it duplicates them at the next import.
    """
    texts = {field: value for field, value in values.items() if isinstance(value, Column)}
    sighting: list[Column | NDArray[Any]] = [
        texts["taxon"].convert(name_key),
        texts["observer"].convert(
            lambda name: " ".join(normalize("NFKC", name).casefold().split())
        ),
        texts["finding"].equals("not_found"),
        _millionths(np.where(rows, x, 0)),
        _millionths(np.where(rows, y, 0)),
        *(np.asarray(values[day]).view(np.int64) for day in ("first_day", "last_day")),
    ]
    digests = pc.dictionary_encode(_digests(sighting, np.flatnonzero(rows)))
    groups = digests.indices.to_numpy()

    # Rows of one sighting are numbered in the order of their other content, not the file's.
    alike = np.bincount(groups)[groups] > 1
    details = _digests(list(values.values()), np.flatnonzero(rows)[alike])
    order = np.flatnonzero(alike)[pc.sort_indices(details).to_numpy()]
    ordinals = np.ones(len(groups), dtype=np.int64)
    ordinals[order] += pd.Series(groups[order]).groupby(groups[order]).cumcount().to_numpy()
    return _joined([digests.dictionary_decode(), pa.array(ordinals)], "-")


def _millionths(coordinates: Floats) -> NDArray[np.int64]:
    # Two steps, so that the noise of binary fractions cannot tip a half either way.
    return (np.rint(coordinates * 1e9).astype(np.int64) + 500) // 1000


def _digests(parts: list[Column | NDArray[Any]], rows: NDArray[np.intp]) -> pa.Array:
    chunks = []
    for start in range(0, len(rows), _BATCH_ROWS):
        batch = rows[start : start + _BATCH_ROWS]
        cells = [
            p.take(batch).text() if isinstance(p, Column) else pa.array(p[batch]) for p in parts
        ]
        lines = _joined(cells, "\x1f").cast(pa.large_binary()).to_numpy(zero_copy_only=False)
        hashes = [blake2b(line, digest_size=12).hexdigest() for line in lines]
        chunks.append(pa.array(hashes, pa.large_string()))
    return pa.chunked_array(chunks, pa.large_string()).combine_chunks()


def _joined(parts: list[pa.Array], separator: str) -> pa.Array:
    texts = [part.cast(pa.large_string()) for part in parts]
    return pc.binary_join_element_wise(
        *texts, pa.scalar(separator, pa.large_string()), null_handling="replace"
    )
