"""Faults that other tools' users have met, and files as people save them."""

import os
import subprocess
import sys
import time
from datetime import date
from urllib.parse import quote

import openpyxl
from django.conf import settings
from django.db import connection, transaction

from occurrences.locks import Lock
from occurrences.models import ImportRun, Observation, Taxon
from tests.occurrences.imports.files import as_table, stored, through_gbif
from tests.support.site import command


def gbif(*changes):
    row = {"scientificName": "Aus bus", "decimalLongitude": 8.5, "decimalLatitude": 46.5}
    rows = ({"gbifID": n, **row, **change} for n, change in enumerate(changes))
    return as_table(*rows, separator="\t")


def values(*names):
    return [tuple(row[name] for name in names) for row in stored()]


def test_a_quote_mark_in_a_gbif_download_is_ordinary_text(load):
    localities = ['"Old mill, by the weir', "Bank", 'Ford"']
    load(gbif(*({"locality": locality} for locality in localities)))
    assert [row["locality"] for row in stored()] == localities


def test_an_absence_never_becomes_a_presence_and_a_zero_count_stays_visible(load):
    cases = [("ABSENT", 3), ("PRESENT", "0.00"), ("", 0)]
    load(gbif(*({"occurrenceStatus": status, "individualCount": n} for status, n in cases)))
    assert values("finding", "abundance") == [
        ("not_found", "3"),
        ("found", "0"),
        ("not_found", "0"),
    ]


def test_years_months_and_ranges_keep_their_start_and_end(load):
    load(gbif(*({"eventDate": text} for text in ("2004", "1930-01", "1923-06-25/1923-06-27"))))
    assert values("first_day", "last_day") == [
        (date(2004, 1, 1), date(2004, 12, 31)),
        (date(1930, 1, 1), date(1930, 1, 31)),
        (date(1923, 6, 25), date(1923, 6, 27)),
    ]


def test_trust_is_set_for_each_source_and_recorded(load):
    load(through_gbif())
    load(through_gbif(datasetKey="another"))
    assert values("source", "status", "source_status", "vouched") == [
        ("inaturalist", "verified", "research", False),
        ("gbif", "unverified", "", False),
    ]


def test_a_repeat_adds_nothing_and_a_reissue_is_kept_apart(load):
    assert [load(gbif({}))["created"] for _ in range(2)] == [1, 0]
    load(gbif({"gbifID": 55}))
    assert values("source_id") == [("0",), ("55",)]


def test_rows_without_coordinates_are_listed_and_the_rest_load(load):
    assert load(gbif({}, {"decimalLatitude": ""}, {}))["created"] == 2
    listed = ImportRun.objects.get().skipped_rows.values_list("row", "reason")
    assert list(listed) == [(3, "no_coordinates")]


def test_a_decimal_comma_is_never_read_as_another_number(load):
    load("taxon;lon;lat\nAus bus;-96,34;30,5\n")
    assert load("taxon,lon,lat\nAus bus,-96,34,30,5\n")["skipped"] == {"too_many_cells": 1}
    assert [row["point"].coords for row in stored()] == [(-96.34, 30.5)]


CLEAN = """taxon,longitude,latitude,date,locality
Poa alpina,8.5,46.25,2019-06-13,Près du café
Poa annua,8.75,46.5,2019-07-02,Zürich
"""
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "semicolons and decimal commas": EUROPEAN.encode("cp1252"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "titles and empty rows": f"Survey of 2019\n\n{CLEAN}\n,,,,\n".encode(),
    "other header case": CLEAN.replace("longitude,latitude", "LONGITUDE,Latitude").encode(),
    "other dates": CLEAN.replace("2019-06-13", "13/6/19")
    .replace("2019-07-02", "2 Jul 2019")
    .encode(),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "accents apart": CLEAN.replace("é", "e\u0301").encode(),
}


def test_files_as_people_save_them_give_the_same_reports(load, tmp_path):
    load(CLEAN)
    for name, content in SAVED.items():
        (tmp_path / f"{name}.txt").write_bytes(content)
    workbook = openpyxl.Workbook()
    workbook.active.append(["Taxon", "Longitude", "Latitude", "Date", "Locality"])
    workbook.active.append(["Poa alpina", 8.5, 46.25, date(2019, 6, 13), "Près du café"])
    workbook.active.append(["Poa annua", 8.75, 46.5, date(2019, 7, 2), "Zürich"])
    workbook.save(tmp_path / "Excel.txt")
    unchanged = {p.stem: command("import_records", p)["unchanged"] for p in tmp_path.glob("*.txt")}
    assert unchanged == dict.fromkeys([*SAVED, "Excel"], 2)


def test_a_guessed_code_page_is_named_and_can_be_corrected(db, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(
        "taxon,x,y,site\nAus bus,19,51,Łódź\n".encode("cp1250")
    )
    command("import_records", path)
    assert "was read as cp125" in " ".join(ImportRun.objects.get().summary())
    command("import_records", path, "--encoding", "windows-1250")
    assert values("locality") == [("Łódź",)]


def test_a_killed_import_leaves_nothing_behind(db, write):
    database = connection.settings_dict
    user, host = (quote(database[part], safe="") for part in ("USER", "HOST"))
    password, port = quote(database["PASSWORD"] or ""), database["PORT"] or 5432
    address = f"postgis://{user}:{password}@/{database['NAME']}?host={host}&port={port}"
    arguments = [sys.executable, "-m", "config", "import_records", write(CLEAN)]
    with transaction.atomic(), connection.cursor() as cursor:
        # The import stops at this lock, after it has written its reports.
        cursor.execute("LOCK TABLE occurrences_skippedrow")
        environment = os.environ | {"DATABASE_URL": address}
        with subprocess.Popen(arguments, cwd=settings.BASE_DIR, env=environment) as process:
            try:
                deadline, is_waiting = time.monotonic() + 120, False
                while not is_waiting:
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.1)
                    cursor.execute(
                        "SELECT EXISTS (SELECT FROM pg_locks"
                        " WHERE relation = 'occurrences_skippedrow'::regclass AND NOT granted)"
                    )
                    (is_waiting,) = cursor.fetchone()
            finally:
                process.kill()
        transaction.set_rollback(True)
    Lock.IMPORTS.hold()  # free once the database has finished with the dead process
    assert [model.objects.count() for model in (Observation, Taxon, ImportRun)] == [0, 0, 0]
    assert command("import_records", write(CLEAN))["created"] == 2
