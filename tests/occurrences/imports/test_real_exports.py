from datetime import date

import pytest

from occurrences.models import Observation
from tests.support.site import command

# Created, skipped and verified; then the first report's identifier, taxon, day and latitude.
EXPORTS = {
    "inaturalist_35_columns.csv": (
        (47, {}, 43),
        ("30790051", "Calopteryx maculata", date(2019, 8, 13), 41.621928),
    ),
    "inaturalist_39_columns.csv": (
        (200, {}, 85),
        ("14419556", "Saitis barbipes", date(2018, 4, 28), 43.6204996178),
    ),
    "inaturalist_8_columns.csv": (
        (199, {"no_coordinates": 1}, 199),
        ("19923256", "Limenitis archippus", date(2019, 1, 27), 34.2360922638),
    ),
    "gbif_simple_0009886-250127130748423.csv": (
        (83, {"no_coordinates": 8}, 53),
        ("998478875", "Delphinium fissum", None, 41.94),
    ),
    "gbif_dwca_0045111-231120084113126.zip": (
        (134, {"no_coordinates": 16}, 129),
        ("911610644", "Centris pallida", date(1951, 12, 7), -13.00339),
    ),
    "irecord_download.csv": (
        (250, {}, 103),
        ("12713280", "Oryctolagus cuniculus", date(2019, 11, 15), 53.43674),
    ),
    "ebird_basic_dataset.txt": (
        (194, {"shared_checklist": 6}, 194),
        (
            "URN:CornellLabOfOrnithology:EBIRD:OBS124930536",
            "Perisoreus canadensis",
            date(2011, 7, 12),
            52.2594075,
        ),
    ),
    "eddmaps_utah.csv": (
        (295, {}, 285),
        (
            "8492354",
            "Linaria dalmatica subsp. dalmatica",
            date(2018, 5, 26),
            pytest.approx(40.36496),
        ),
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_imports_unedited_and_only_once(db, real_data, name):
    counts, sample = EXPORTS[name]
    tally = command("import_records", real_data / "exports" / name)
    verified = Observation.objects.filter(status="verified").count()
    assert (tally["created"], tally["skipped"], verified) == counts
    first = Observation.objects.earliest("pk")
    assert (first.source_id, first.source_taxon, first.first_day, first.point.y) == sample
    assert command("import_records", real_data / "exports" / name)["unchanged"] == counts[0]
