from zipfile import ZipFile

import pandas as pd
import pytest

from fieldfare.errors import InputError
from fieldfare.threat.assessments import read_assessments
from fieldfare.threat.categories import category_code, criteria_letters
from fieldfare.threat.labels import label_taxa

RED_LIST = """\
assessmentId,internalTaxonId,scientificName,redlistCategory,redlistCriteria,yearPublished,\
assessmentDate,rationale,scopes
11,1,Panthera leo,Vulnerable,A2abcd,2016,2014-06-20 00:00:00 UTC,"<p>Two,
lines</p>",Global
12,2,Panthera leo West Africa subpopulation,Critically Endangered,C2a(ii),2015,,,Global
13.0,3,Lutra lutra,Lower Risk/near threatened,,2000,,,GLOBAL. & Europe
14,4,Canis lupus,Critically Endangered,D,2010,,,Mediterranean
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "list.csv").write_text(text, "utf-8")
        return read_assessments(tmp_path / "list.csv", **options)

    return read


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("cr", "CR"),
        ("CR (PE)", "CR"),
        ("LEAST CONCERN", "LC"),
        ("LR/nt", "NT"),
        ("Lower Risk/conservation dependent", "NT"),
        ("LR/lc", "LC"),
        ("Endangered (EN)", "EN"),
        ("Extinct in the Wild", "EW"),
        ("rare", None),
    ],
)
def test_categories_in_any_spelling(text, code):
    assert category_code(text) == code


@pytest.mark.parametrize(
    ("text", "letters"),
    [("A2cd; B1ab(iii)+2ab(iii)", "AB"), ("B1+2c, D", "BD"), ("a2bd", "A"), ("C2a(i)", "C")],
)
def test_subcriteria_are_no_criteria(text, letters):
    assert criteria_letters(text) == letters


def test_a_zipped_red_list_export_gives_its_global_assessments_of_whole_taxa(tmp_path):
    with ZipFile(tmp_path / "redlist.zip", "w") as archive:
        archive.writestr("taxonomy.csv", "internalTaxonId,scientificName\n1,Panthera leo\n")
        archive.writestr("assessments.csv", RED_LIST)
    found = read_assessments(tmp_path / "redlist.zip")
    assert found.rows[
        ["name", "category", "criteria", "year", "assessment_id"]
    ].values.tolist() == [
        ["Panthera leo", "VU", "A2abcd", 2016, "11"],
        ["Lutra lutra", "NT", "", 2000, "13"],
    ]
    assert list(found.skipped["reason"]) == ["subpopulation", "other_scope"]


def test_another_scope_can_be_chosen(read):
    assert list(read(RED_LIST, scope="europe").rows["name"]) == ["Lutra lutra"]
    with pytest.raises(InputError, match=r"scope is Asia.*Mediterranean"):
        read(RED_LIST, scope="Asia")


def test_a_plain_table_may_split_names_and_join_criteria(read):
    found = read("Our list\n\nGenus;Species;Status\nPoa;alpina;EN B2ab(iii)\nPoa;annua;\n")
    assert found.rows[["name", "category", "criteria"]].values.tolist() == [
        ["Poa alpina", "EN", "B2ab(iii)"]
    ]
    assert list(found.skipped["reason"]) == ["no_category"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("species,labels\nPoa annua,LC\nPoa alpina,XX\n", "labels holds 'XX' in row 3"),
        ("species,labels,year\nPoa annua,LC,soon\n", "year holds 'soon' in row 2"),
        ("species,height\nPoa annua,3\n", "no column of Red List categories"),
        ("category,year\nLC,2001\n", "no column of names"),
        ("species,labels\n", "no rows"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(read, text, message):
    with pytest.raises(InputError, match=f"list.csv: .*{message}"):
        read(text)


def test_the_latest_assessment_labels_a_taxon_and_says_where_it_came_from(read):
    rows = read(
        "name,category,year,assessment id\nPOA ALPINA,LC,2001,1\nPoa alpina L.,EN,2019,2\n"
        "Poa annua,VU,2001,3\nPoa annua,DD,2015,4\nPoa laxa,EX,2001,5\n"
    ).rows
    taxa = ["Poa alpina", "Poa annua", "Poa laxa"]
    labels = label_taxa(rows, taxa).rows
    assert labels["threatened"].tolist() == [True, pd.NA, pd.NA]
    assert labels.loc["Poa alpina", ["name", "assessment_id"]].tolist() == ["Poa alpina L.", "2"]
    assert label_taxa(rows, taxa, until=2010).rows["category"].tolist() == ["LC", "VU", "EX"]


def test_a_common_species_never_takes_the_category_of_another_name(read):
    rows = read(
        "name,category,internalTaxonId\nPoa annua subsp. exilis,CR,\nPoa rara,CR,\n"
        "Morus alba,CR,1\nMorus alba,CR,2\nAra macao L.,CR,\nAra macao Mill.,CR,\n"
        "Aus duplex,CR,\nBellis perennis,CR,\nBellis perennis,LC,\nMarlierea obscura,EN,\n"
    ).rows
    taxa = ["Poa annua", "Morus alba", "Ara macao", "Bus duplex", "Cus duplex", "Bellis perennis"]
    synonyms = [
        ("Poa rara", "Poa annua"),
        ("Aus duplex", "Bus duplex"),
        ("Aus duplex", "Cus duplex"),
        ("Marlierea obscura", "Myrtus obscurus"),
    ]
    labels = label_taxa(rows, [*taxa, "Myrtus obscurus"], synonyms=synonyms)
    assert labels.rows["name"].to_dict() == {"Myrtus obscurus": "Marlierea obscura"}
    assert labels.unused["reason"].tolist() == [
        *("unmatched", "heterotypic_synonym"),
        *["ambiguous"] * 5,
        *["conflicting"] * 2,
    ]
