"""A report in each format that it can be downloaded in."""

from validation.frozen.tables import as_csv, as_excel
from validation.models import FrozenReport

FORMATS = {"pdf": "PDF", "xlsx": "Excel", "csv": "CSV"}


def report_file(report: FrozenReport, ending: str) -> bytes:
    if ending == "pdf":
        from validation.frozen.pdf import as_pdf

        return as_pdf(report)
    return as_excel(report) if ending == "xlsx" else as_csv(report)
