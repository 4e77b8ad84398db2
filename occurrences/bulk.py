"""Data frames into and out of PostgreSQL through COPY, many times faster than rows as objects."""

import io

import pandas as pd
import pyarrow as pa
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Func, QuerySet
from django.db.models.fields import FloatField
from pyarrow import csv

ROWS_PER_WRITE = 50_000
ARROW_TYPES = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}


def longitude_of(point: str) -> Func:
    return Func(point, function="ST_X", output_field=FloatField())


def latitude_of(point: str) -> Func:
    return Func(point, function="ST_Y", output_field=FloatField())


def copy_in(table: str, frame: pd.DataFrame) -> None:
    """Append the frame to a table whose columns have the same names."""
    columns = ", ".join(map(connection.ops.quote_name, frame.columns))
    options = csv.WriteOptions(include_header=False)
    statement = f"COPY {table} ({columns}) FROM STDIN (FORMAT csv)"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for start in range(0, len(frame), ROWS_PER_WRITE):
            rows = frame.iloc[start : start + ROWS_PER_WRITE]
            text = io.BytesIO()
            csv.write_csv(pa.Table.from_pandas(rows, preserve_index=False), text, options)
            copy.write(text.getbuffer())


def copy_out(rows: QuerySet, columns: dict[str, type]) -> pd.DataFrame:
    """Return fields or annotations of a query set. A type not in ARROW_TYPES means a date."""
    try:
        sql, parameters = rows.values_list(*columns).query.sql_with_params()
    except EmptyResultSet:  # Django writes no query for a filter such as `pk__in=[]`
        sql, parameters = "SELECT NULL LIMIT 0", ()
    text = io.BytesIO()
    # Django's cursor takes no parameters for COPY while it logs queries.
    query = connection.ops.compose_sql(sql, parameters)  # type: ignore[attr-defined]
    statement = f"COPY ({query}) TO STDOUT (FORMAT csv, HEADER)"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        text.writelines(copy)
    text.seek(0)
    types = {name: ARROW_TYPES.get(kind, pa.timestamp("s")) for name, kind in columns.items()}
    return csv.read_csv(
        text,
        csv.ReadOptions(column_names=list(columns), skip_rows=1),
        csv.ParseOptions(newlines_in_values=True),
        csv.ConvertOptions(column_types=types, true_values=["t"], false_values=["f"]),
    ).to_pandas()
