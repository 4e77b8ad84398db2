from datetime import date

import pytest

from occurrences.exports import rows
from tests.support.site import command, decide, submit

EDDMAPS = """objectid,SciName,ObsDate,Latitude,Longitude,CoordAcc,Verified,reporter,Comments
7,Poa alpina,5/13/2020,40.5,-111.5,12,Verified,Weed office,"one, ""two""\nthree"
"""
INATURALIST = """id,observed_on,scientific_name,latitude,longitude,quality_grade,license,user_login
88,2021-06-01,Poa alpina,40.61,-111.61,research,CC-BY-NC,walker
"""
TABLE = """species,lon,lat,date,finding,private,licence,notes
Carex nigra,-111.41,40.41,2004,not found,no,CC0,Œillet ✓
Carex nigra,-111.4321,40.4321,,eradicated,yes,CC0,Behind the barn
"""


@pytest.fixture
def reports(volunteer, manager, thistle, tmp_path, monkeypatch):
    """Seven reports, of which two are private and one has no licence. They fill three batches."""
    monkeypatch.setattr(rows, "ROWS_AT_ONCE", 3)
    decide(manager, submit(volunteer, thistle, notes="=1+1;@x\n'-y", harm=True, accuracy_m=999))
    said = {"finding": "treated", "wild": False, "abundance": "12", "infested_area_m2": 2.5}
    submit(volunteer, thistle, (-111.12345678901, 40.1), date(2020, 2, 3), notes="<r>a</r>", **said)
    submit(volunteer, thistle, (-111.8123, 40.7876), private=True, notes="My gate", accuracy_m=7)
    for text in (EDDMAPS, INATURALIST, TABLE):
        (path := tmp_path / "given.csv").write_text(text)
        command("import_records", path, "--verified")
