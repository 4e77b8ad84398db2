"""CSV and GeoJSON, which stream."""

from collections.abc import Iterable, Iterator
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from fieldfare.records.formulas import AS_TEXT, FORMULA

COORDINATES = ["decimalLongitude", "decimalLatitude"]


def csv_chunks(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    return delimited(map(_without_formulas, tables))


def delimited(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    """Rows end in CR LF and lines within a cell in LF, for readers that split before they parse."""
    for number, table in enumerate(tables):
        if number == 0:
            yield ",".join(table.column_names).encode() + b"\r\n"
        lines = pc.binary_join_element_wise(*map(_cells, table.columns), ",")
        yield "".join(f"{line}\r\n" for line in lines.to_pylist()).encode()


def geojson_chunks(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    yield b'{"type":"FeatureCollection","features":['
    for number, table in enumerate(table for table in tables if len(table)):
        others = table.drop_columns(COORDINATES).to_pandas()
        properties = others.to_json(orient="records", lines=True).splitlines()
        points = zip(*(table[name].to_pylist() for name in COORDINATES), properties, strict=True)
        features = ",".join(
            f'\n{{"type":"Feature","geometry":{{"type":"Point","coordinates":[{x},{y}]}},'
            f'"properties":{described}}}'
            for x, y, described in points
        )
        yield (f",{features}" if number else features).encode()
    yield b"\n]}\n"


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    cells = column.cast(pa.string()).fill_null("")
    special = pc.match_substring_regex(cells, '[",\r\n]')
    if not pc.any(special).as_py():
        return cells
    inner = pc.replace_substring_regex(pc.replace_substring(cells, '"', '""'), "\r+\n?", "\n")
    return pc.if_else(special, pc.binary_join_element_wise('"', inner, '"', ""), cells)


def _without_formulas(table: pa.Table) -> pa.Table:
    """Put an apostrophe before each, and mark the row so that an import can take it out again."""
    marks = []
    for position, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        if column.type == pa.string():
            marks.append(pc.match_substring_regex(column, FORMULA))
            if pc.any(marks[-1]).as_py():
                guarded = pc.replace_substring_regex(column, FORMULA, AS_TEXT)
                table = table.set_column(position, name, guarded)
    return table.append_column("apostrophesAdded", reduce(pc.or_, marks))
