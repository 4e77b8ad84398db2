HEADER = "id,taxon,lon,lat,date,notes"
UUID = "urn:uuid:6E8BC430-9c3a-11d9-9669-0800200c9a66"


def identities(records):
    return list(zip(records.rows.source, records.rows.source_id, strict=True))


def test_the_recipe_for_derived_identifiers_never_changes(read):
    assert identities(read(HEADER, "1,Poa alpina,8.5,46.5,2018-05-26,")) == [
        ("table", "ca696dcd01a049c32773583d-1")
    ]


def test_two_peoples_first_rows_are_different_records(read):
    header = HEADER.replace("id", "occurrenceID")
    mine, theirs = read(header, "1,Poa alpina,8,46,,"), read(header, "1,Poa alpina,9,47,,")
    assert identities(mine) != identities(theirs)


def test_alike_rows_all_stay_and_keep_their_identity_when_sorted(read):
    lines = [f"{n},Poa alpina,8,46,2018,{note}" for n, note in enumerate("abbc")]
    forward, backward = (read(HEADER, *order).rows for order in (lines, lines[::-1]))
    assert forward.source_id.nunique() == 4
    assert dict(zip(forward.source_id, forward.notes, strict=True)) == dict(
        zip(backward.source_id, backward.notes, strict=True)
    )


def test_new_notes_or_spellings_keep_a_rows_identity(read):
    before = read(HEADER, "1,Poa alpina,8.5,40.364959999999996,2018-05-26,old")
    after = read(HEADER, "7,POA ALPINA L.,8.50,40.36496,26 May 2018,new")
    assert identities(before) == identities(after)


def test_a_global_identifier_comes_through_unchanged(read_column):
    records = read_column("occurrenceID", UUID, UUID)
    assert identities(records) == [("darwin_core", UUID)]
    assert records.skipped.reason.tolist() == ["repeated_id"]


def test_a_gis_objectid_is_not_taken_for_eddmaps(read_column):
    records = read_column("OBJECTID", "1")
    assert records.source == "table"
    assert records.rows.source_id[0] != "1"


def test_service_identifiers_survive_a_spreadsheet_or_are_skipped(read_column):
    records = read_column("gbifID", "4500000001.0", "4,500,000,002", "4.5E+09", "4500000001")
    assert identities(records) == [("gbif", "4500000001"), ("gbif", "4500000002")]
    assert records.skipped.reason.tolist() == ["unreadable_id", "repeated_id"]


def test_an_inaturalist_record_keeps_its_number_through_gbif(read_column):
    records = read_column(
        "gbifID|datasetKey|catalogNumber", "1|50c9509d-22c7-4a22-a47d-8c48425ef4a7|2", "2|other|2"
    )
    assert identities(records) == [("inaturalist", "2"), ("gbif", "2")]
    assert records.rows.verification.tolist() == ["verified", ""]


def test_the_same_copy_of_a_shared_checklist_stays_in_any_order(read_column):
    header = "GLOBAL UNIQUE IDENTIFIER|APPROVED|GROUP IDENTIFIER"
    cells = ["URN:a:OBS2|1|G1", "URN:a:OBS1|1|G1"]
    for order in (cells, cells[::-1]):
        records = read_column(header, *order)
        assert identities(records) == [("ebird", "URN:a:OBS1")]
        assert records.skipped.reason.tolist() == ["shared_checklist"]
