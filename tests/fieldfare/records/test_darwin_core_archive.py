import pytest

from fieldfare.errors import InputError
from fieldfare.records.reader import read_records

TERMS = "http://rs.tdwg.org/dwc/terms"
META = f"""<archive xmlns="http://rs.tdwg.org/dwc/text/">
  <core rowType="{TERMS}/Event" fieldsTerminatedBy="\\t" fieldsEnclosedBy="" ignoreHeaderLines="1">
    <files><location>event.txt</location></files>
    <id index="0"/>
    <field index="1" term="{TERMS}/eventDate"/>
    <field index="2" term="{TERMS}/decimalLatitude"/>
    <field index="3" term="{TERMS}/decimalLongitude"/>
  </core>
  <extension rowType="{TERMS}/Occurrence" encoding="ISO-8859-1">
    <files><location>found.txt</location></files>
    <coreid index="0"/>
    <field index="1" term="{TERMS}/scientificName"/>
    <field index="2" term="{TERMS}/occurrenceStatus" default="absent"/>
    <field term="{TERMS}/locality" default="Upper meadow"/>
  </extension>
</archive>"""
MEMBERS = {
    "meta.xml": META,
    "event.txt": "id\twhen\tlat\tlon\na\t2001\t46\t8\nb\t2002\t47\t9\n",
    "found.txt": "b,Isoëtes lacustris,present\na,Poa alpina,\nc,Poa annua,\n".encode("latin-1"),
}


def test_occurrences_take_their_date_and_place_from_their_events(zipped):
    records = read_records(zipped(MEMBERS))
    assert records.source == "darwin_core"
    assert records.rows[["taxon", "latitude", "finding", "locality"]].to_numpy().tolist() == [
        ["Isoëtes lacustris", 47, "found", "Upper meadow"],
        ["Poa alpina", 46, "not_found", "Upper meadow"],
    ]
    assert records.rows.first_day.dt.year.tolist() == [2002, 2001]
    assert records.skipped.reason.tolist() == ["no_coordinates"]


def test_a_location_outside_the_archive_is_not_read(zipped, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_bytes(MEMBERS["found.txt"])
    with pytest.raises(InputError, match="has no member"):
        read_records(zipped(MEMBERS | {"meta.xml": META.replace("found.txt", str(outside))}))


@pytest.mark.parametrize(
    "meta",
    [
        "<archive>",
        META.replace("Occurrence", "Taxon"),
        META.replace('index="3"', 'index="x"'),
        META.replace("ISO-8859-1", "runes"),
    ],
    ids=["cut short", "checklist", "index", "encoding"],
)
def test_a_faulty_descriptor_is_refused(zipped, meta):
    with pytest.raises(InputError, match=r"meta\.xml"):
        read_records(zipped(MEMBERS | {"meta.xml": meta}))
