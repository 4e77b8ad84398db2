import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from fieldfare.errors import InputError
from occurrences.imports.services import records_import
from occurrences.imports.undo import import_undo
from occurrences.models import Taxon
from occurrences.models.taxon import Checklist, ChecklistName
from occurrences.taxa import taxa_ensure
from occurrences.taxa.merging import taxa_merge
from tests.support.site import command, run_jobs
from threats.following import threats_catch_up
from threats.matching import labels_until
from threats.models import Assessment, AssessmentImport


def add(*names):
    return list(taxa_ensure([(name, "", "") for name in names]).values())


def labels(year=None):
    return labels_until(year)["category"].to_dict()


def test_a_repeat_import_adds_nothing_and_makes_no_taxa(db, flora):
    first, again = (command("import_assessments", flora.assessments) for _ in range(2))
    assert first["created"] == first["read"] == again["unchanged"] == Assessment.objects.count()
    assert (again["created"], AssessmentImport.objects.count()) == (0, 1)
    assert not Taxon.objects.exists()


def test_the_latest_assessment_stands_and_keeps_its_own_name(load):
    add("Aus bus", "Aus cus")
    found = load("Aus bus L.,LC,2001", "Aus bus L.,EN,2020", "Aus cus,VU,2010", "Aus cus,LC,2010")
    assert found.matches == {"standing": 1, "superseded": 1, "conflicting": 2}
    assert (labels(), labels(2005)) == ({"Aus bus": "EN"}, {"Aus bus": "LC"})
    standing = Assessment.objects.get(reason="")
    assert (standing.name, standing.source.file_name, standing.row) == ("Aus bus L.", "list.csv", 3)


def test_a_bad_row_stores_nothing(load):
    with pytest.raises(InputError, match=r"list\.csv.*'Rare' in row 3"):
        load("Aus bus,EN,2020", "Aus cus,Rare,2020")
    assert not Assessment.objects.exists()


def test_a_taxon_that_comes_later_gets_its_assessment_and_can_still_be_undone(load, tmp_path):
    assert load("Aus bus,EN,2020").matches == {"unmatched": 1}
    (path := tmp_path / "records.csv").write_text("species,lon,lat\nAus bus,10.5,50.5")
    run = records_import(path=path)
    threats_catch_up()
    assert labels() == {"Aus bus": "EN"}
    import_undo(run_id=run.pk)
    threats_catch_up()
    assert not Taxon.objects.exists()
    assert Assessment.objects.get().reason == "unmatched"


def test_a_merge_carries_an_assessment_only_with_its_epithet(load):
    moved, sunk, *_ = add("Aus albus", "Aus rarus", "Bella alba", "Aus communis")
    load("Aus albus,VU,2015", "Aus rarus,CR,2020", "Aus communis,LC,2010")
    taxa_merge(sources=[moved], into="Bella alba")
    taxa_merge(sources=[sunk], into="Aus communis")
    assert labels() == {"Bella alba": "VU", "Aus communis": "LC"}
    rare = Assessment.objects.get(name="Aus rarus")
    assert (rare.reason, rare.candidates) == ("heterotypic_synonym", ["Aus communis"])


def test_an_ambiguous_name_gives_no_label_until_a_manager_chooses(load, manager, client):
    names = Checklist.objects.create(file_name="names.csv", size=5, rolls_up=False)
    for name, accepted in [
        *((name, name) for name in ("Bella alba", "Cella alba", "Bella nigra")),
        ("Aus albus", "Bella alba"),
        ("Aus albus", "Cella alba"),
        ("Aus nigrus", "Bella nigra"),
    ]:
        ChecklistName.objects.create(
            checklist=names, key=name.lower(), name=name, accepted=accepted, doubtful=False
        )
    add("Bella alba", "Bella nigra", "Dus dus")
    load("Aus albus,CR,2020", "Aus nigrus,EN,2020", "Dus dus L.,CR,2020", "Dus dus Mill.,LC,2021")
    assert labels() == {"Bella nigra": "EN"}

    client.force_login(manager)
    page = client.get("/manage/threats/assessments/", {"reason": "ambiguous"}).text
    assert "Bella alba; Cella alba" in page
    assert "Dus dus L.; Dus dus Mill." in page
    url = f"/manage/threats/assessments/{Assessment.objects.get(name='Aus albus').pk}/"
    assert "no taxon named" in client.post(url, {"taxon": "Nemo nemo"}).text
    client.post(url, {"taxon": "Bella alba"})
    assert labels() == {"Bella nigra": "EN", "Bella alba": "CR"}


def test_the_api_imports_a_file_and_removes_it(load, manager, client):
    add("Aus bus")
    load("Aus bus,LC,2001")
    client.force_login(manager)
    file = SimpleUploadedFile("new.csv", b"scientificName,redlistCategory,year\nAus bus,EN,2020")
    assert client.post("/api/assessment-imports/", {"file": file}).status_code == 202
    assert run_jobs().state == "done"
    assert labels() == {"Aus bus": "EN"}
    newest = client.get("/api/assessment-imports/").json()["results"][0]
    client.delete(f"/api/assessment-imports/{newest['id']}/")
    assert [row["reason"] for row in client.get("/api/assessments/").json()["results"]] == [""]
    assert labels() == {"Aus bus": "LC"}
