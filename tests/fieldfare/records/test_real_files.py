import pytest

from fieldfare.records.reader import read_records

# Source, rows read, skipped, verified, and some values of the first row.
EXPORTS = {
    "inaturalist_35_columns.csv": (
        ("inaturalist", 47, {}, 43),
        {"source_id": "30790051", "taxon": "Calopteryx maculata", "accuracy_m": 77},
    ),
    "inaturalist_39_columns.csv": (
        ("inaturalist", 200, {}, 85),
        {"source_id": "14419556", "common_name": "Saltique sémaphore", "licence": "CC-BY-NC"},
    ),
    "inaturalist_8_columns.csv": (
        ("inaturalist", 200, {"no_coordinates": 1}, 199),
        {"source_id": "19923256", "latitude": 34.2360922638, "observer": ""},
    ),
    "gbif_simple_0009886-250127130748423.csv": (
        ("gbif", 91, {"no_coordinates": 8}, 53),
        {"source_id": "998478875", "taxon": "Delphinium fissum", "accuracy_m": 7071},
    ),
    "gbif_dwca_0045111-231120084113126.zip": (
        ("gbif", 150, {"no_coordinates": 16}, 129),
        {"source_id": "911610644", "taxon": "Centris pallida", "voucher": True},
    ),
    "irecord_download.csv": (
        ("irecord", 250, {}, 103),
        {"source_id": "12713280", "source_status": "Accepted", "abundance": "6-20"},
    ),
    "ebird_basic_dataset.txt": (
        ("ebird", 200, {"shared_checklist": 6}, 194),
        {"source_id": "URN:CornellLabOfOrnithology:EBIRD:OBS124930536", "longitude": -96.816917},
    ),
    "eddmaps_utah.csv": (
        ("eddmaps", 295, {}, 285),
        {"source_id": "8492354", "taxon": "Linaria dalmatica subsp. dalmatica"},
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_reads_unedited(real_data, name):
    counts, values = EXPORTS[name]
    records = read_records(real_data / "exports" / name)
    skipped = records.skipped.reason.value_counts().to_dict()
    verified = (records.rows.verification == "verified").sum()
    assert (records.source, records.read, skipped, verified) == counts
    assert records.rows.iloc[0][list(values)].to_dict() == values
    assert not records.rows.duplicated(["source", "source_id"]).any()


def test_irecord_relays_inaturalist(real_data):
    rows = read_records(real_data / "exports/irecord_download.csv").rows
    relayed = rows[rows.source == "inaturalist"]
    assert (len(relayed), relayed.source_id.iloc[0]) == (26, "33835643")
    assert (rows.verification == "rejected").sum() == 1


def test_utah_weeds(real_data):
    rows = read_records(real_data / "utah-weeds/eddmaps_utah_1995_2019.csv.gz").rows
    assert rows.finding.value_counts().to_dict() == {"found": 149_044, "treated": 18_893}
    assert (rows.verification == "unverified").sum() == 895 + 3
    assert (rows.first_day >= "2017").sum() == 25_438
    assert rows.taxon.nunique() == 55


def test_alpine_plots(real_data):
    rows = read_records(real_data / "ecospat-alps/ecospat_testData.csv", crs="EPSG:21781").rows
    presences = (rows.finding == "found").groupby(rows.taxon).sum()
    assert (len(rows), len(presences), (presences >= 10).sum()) == (300 * 64, 64, 55)
    assert presences["Rumex crispus"] == 0
    assert "Bromus erectus" in presences
    assert rows.longitude.between(6.8, 7.3).all()


def test_exact_duplicates_all_stay(real_data):
    rows = read_records(real_data / "conr/dataset_ex.csv").rows
    assert (rows.source_id.nunique(), rows.taxon.nunique()) == (321, 6)
    assert (~rows.source_id.str.endswith("-1")).sum() == 116
