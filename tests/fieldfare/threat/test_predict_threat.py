import csv
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner

from config.cli import cli
from fieldfare.errors import FieldfareError
from fieldfare.threat.storage import load_threat_model
from tests.support.site import command

QUICK = ("--repeats", 1, "--folds", 2)


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return {row["taxon"]: row for row in csv.DictReader(file)}


@pytest.fixture
def files(tmp_path):
    """Even taxa are narrow and endangered. The first 30 were assessed in 2010, and 8 in 2020."""
    rng = np.random.default_rng(0)
    names = [f"Poa {a}{b}ensis" for a, b in product("bcdfghjk", "aeiou")]
    records = ["species,longitude,latitude,occurrenceStatus", "Poa absens,20,5,absent"]
    records += ["=Poa,20,5,present", "Oldus vetus,20,5,present"]
    for number, name in enumerate(names):
        points = rng.normal((20, 5), 3 if number % 2 else 0.02, (20, 2))
        records += [f"{name},{x:.4f},{y:.4f},present" for x, y in points]
    assessments = ["name,category,year", "Poa ignota,CR,2010", "Poa veta,DD,2010"] + [
        f"{name} L.,{'LC' if number % 2 else 'EN'},{2010 if number < 30 else 2020}"
        for number, name in enumerate(names[:38])
    ]
    checklist = ["scientificName,acceptedName,taxonomicStatus", "Oldus vetus,Poa veta,synonym"]
    for name, lines in {"records": records, "list": assessments, "names": checklist}.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    return tmp_path / "records.csv", "--assessments", tmp_path / "list.csv"


def test_records_and_assessments_give_a_row_for_every_taxon(files, tmp_path):
    made = command(
        *("predict_threat", *files, "--out", tmp_path / "out.csv", *QUICK, "--until", 2015),
        *("--report", tmp_path / "new/report.html", "--explain", "POA KOENSIS"),
        *("--shap", tmp_path / "shap.csv", "--save-model", tmp_path / "model"),
        *("--checklist", tmp_path / "names.csv", "--clean", "1B"),
    )
    rows = rows_of(tmp_path / "out.csv")
    assert list(rows["Poa veta"])[:4] == ["taxon", "probability", "threatened", "uncertain"]
    assert len(rows) == 44 and made["coverage"] == 42 / 44
    assert [rows[name]["threatened"] for name in ("Poa koensis", "Poa kuensis")] == [
        "true",
        "false",
    ]
    assert {name for name, row in rows.items() if not row["threatened"]} == {
        "Poa absens",
        "Poa ignota",
    }
    assert {name for name, row in rows.items() if row["priority"]} == {
        *("'=Poa", "Poa veta", "Poa koensis", "Poa kuensis")
    }
    assert rows["Poa baensis"]["assessed_as"] == "Poa baensis L."
    assert made["methods"]["eoo_threshold"]["tss"] == 1
    assert (made["assessed"], made["field_test"]["reports"], made["field_test"]["hits"]) == (
        30,
        8,
        8,
    )
    assert len(load_threat_model(tmp_path / "model").training) == 30

    _, probability, *parts = rows_of(tmp_path / "shap.csv")["Poa koensis"].values()
    assert sum(map(float, parts)) == pytest.approx(float(probability), abs=1e-4)
    page = (tmp_path / "new/report.html").read_text()
    assert "preliminary" in page and "Poa koensis" in page and page.count("<img") == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--explain", "Poa nulla"), "has a taxon called Poa nulla"),
        (("--clean", "2A"), "leaves out every record"),
        (("--categorical", "soil"), "No layer or column is named soil"),
        (("--until", "2001"), "list.csv: A threat model needs"),
        (("--study", "groups"), "No column group"),
        (("--clean", "1D"), "needs --native-ranges"),
        (("--shap", "shap.xlsx"), "ends in .csv"),
        (("--report", "list.csv"), "would replace"),
    ],
)
def test_bad_requests_write_nothing(files, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    arguments = ["predict_threat", *map(str, files), "--out", "out.csv", *options]
    with pytest.raises(FieldfareError, match=message):
        CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert not (tmp_path / "out.csv").exists()


def test_the_myrcia_table_is_both_assessments_and_predictors(real_data, tmp_path):
    table = real_data / "walker-myrcia/myrcia_predictors.csv"
    made = command(
        *("predict_threat", "--assessments", table, "--predictors", table),
        *("--out", tmp_path / "out.csv", "--repeats", 2),
    )
    assert (made["taxa"], made["assessed"], made["coverage"]) == (666, 346, 1)
    assert not {"category", "wcvp_id"} & set(made["predictors"])
    assert made["methods"]["conr"]["tss"] == pytest.approx(0.59, abs=0.02)
    assert 0.65 < made["methods"]["ensemble"]["tss"] < 0.8


def test_the_orchids_beat_the_paper(real_data, tmp_path):
    orchids, rasters = real_data / "iucnn-orchids", (real_data / "global-rasters").glob("*.tif")
    made = command(
        *("predict_threat", orchids / "training_occ.csv.gz", "--out", tmp_path / "out.csv"),
        *("--assessments", orchids / "training_labels.csv", "--repeats", 1),
        *(f"--layer={path}" for path in sorted(rasters)),
    )
    assert made["categorical_layers"] == ["ecoregions"]
    assert made["methods"]["ensemble"]["tss"] > 0.57
