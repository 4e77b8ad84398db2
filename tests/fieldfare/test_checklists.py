from zipfile import ZipFile

import pytest

from fieldfare.checklists import read_names
from fieldfare.errors import InputError

META = """<archive xmlns="http://rs.tdwg.org/dwc/text/">
<core rowType="http://rs.tdwg.org/dwc/terms/Taxon" fieldsTerminatedBy="\\t" fieldsEnclosedBy="">
<files><location>taxon.txt</location></files><id index="0"/>
<field index="1" term="http://rs.tdwg.org/dwc/terms/acceptedNameUsageID"/>
<field index="2" term="http://rs.tdwg.org/dwc/terms/scientificName"/>
<field index="3" term="http://rs.tdwg.org/dwc/terms/scientificNameAuthorship"/>
</core></archive>"""
TAXA = "1\t\tAus Rey\tRey\n2\t\tAus albus L.\tL.\n3\t2\tBus albus Mill.\tMill.\n4\t9\tCus ater\t\n"
ACCEPTED = {"Aus": "Aus", "Aus albus": "Aus albus", "Bus albus": "Aus albus", "Cus ater": ""}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "names.txt").write_text(text, encoding="utf-8")
        return read_names(tmp_path / "names.txt")

    return read


def accepted(names):
    return dict(zip(names["name"], names["accepted"], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "Aus albus\nBus niger",
        "\ufeff\r\n# Rare plants\r\nAus albus L.\r\n\r\nBUS NIGER\r\n",
        "Aus albus\nBus niger Linnaeus, 1758\n",
        "Aus albus\tWhite aus\nBus niger\tBlack bus\n",
        "List of species\n\nCode;Scientific name;Notes\n1;Aus albus;\n2;Bus niger;x\n",
        "Genus,Species\nAus,albus\nBus,niger\n",
        "```text\nAus albus\nBus niger\n```\n",
    ],
)
def test_a_plain_list(read, text):
    assert accepted(read(text)) == {"Aus albus": "Aus albus", "Bus niger": "Bus niger"}


def test_a_darwin_core_taxon_file_and_archive(read, tmp_path):
    header = "taxonID\tacceptedNameUsageID\tdwc:scientificName\tscientificNameAuthorship\n"
    assert accepted(read(header + TAXA)) == ACCEPTED
    with ZipFile(tmp_path / "taxa.zip", "w") as archive:
        archive.writestr("meta.xml", META)
        archive.writestr("taxon.txt", TAXA)
    assert accepted(read_names(tmp_path / "taxa.zip")) == ACCEPTED


def test_a_quote_mark_in_wcvp_swallows_no_rows(read):
    header = "plant_name_id|remarks|taxon_name|accepted_plant_name_id\n"
    names = read(header + '1|"as albis|Aus albus|1\n2||Bus albus|1\n3|x"|Cus ater|3\n')
    assert list(names["accepted"]) == ["Aus albus", "Aus albus", "Cus ater"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("scientific name\n", "no names"),
        ("site,plot,count\nA,1,2\n", "no column of names"),
        ("code,taxon\n1,2,Aus albus\n", "row 2 has more cells"),
        ('<?xml version="1.0"?>\n<taxa>\n<name>Aus albus</name>\n</taxa>', "not a list of names"),
        ("Dear all\nHere is the list that you asked for.\nThanks", "not a list of names"),
        ("a" * 400, "more than 300 characters"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=f"names.txt: .*{cause}"):
        read(text)


def test_rows_of_the_real_wcvp(real_data):
    names = read_names(real_data / "exports/wcvp_names_rebuilt.csv")
    assert len(names) == 11
    assert (names["name"] == names["accepted"]).all()
    assert {"serapicamptis erhardtiana", "deparia lobatocrenata"} < set(names["key"])


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_header_of_several_words_is_found_under_any_separator(tmp_path, separator):
    rows = "scientific name,common name\nCirsium arvense,Creeping thistle\n"
    (path := tmp_path / "list.txt").write_text(rows.replace(",", separator))
    names = read_names(path)[["name", "common_name"]]
    assert names.to_numpy().tolist() == [["Cirsium arvense", "Creeping thistle"]]


def test_a_code_page_can_be_named(tmp_path):
    (path := tmp_path / "list.csv").write_text("taxon,common name\nPoa annua,Łąka\n", "cp1250")
    assert read_names(path, "cp1250")["common_name"].tolist() == ["Łąka"]
