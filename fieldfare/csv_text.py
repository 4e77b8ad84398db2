"""A data frame as CSV that is safe to open in a spreadsheet."""

import pandas as pd

from fieldfare.records.formulas import AS_TEXT, FORMULA, without_formula


def csv_text(table: pd.DataFrame) -> str:
    """Put an apostrophe before any text that a spreadsheet would take for a formula."""
    texts = table.select_dtypes(["str", "object", "category"]).astype(str)
    guarded = {name: texts[name].str.replace(FORMULA, AS_TEXT, regex=True) for name in texts}
    table = table.assign(**guarded).rename(columns=without_formula)
    return table.to_csv(index=False, lineterminator="\r\n")
