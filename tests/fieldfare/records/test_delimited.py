import gzip

import pandas as pd
import pytest

from fieldfare.errors import InputError
from fieldfare.records.reader import read_records

CLEAN = (
    "species,lon,lat,date,locality,accuracy\n"
    "Poa alpina,8.125,46.5,2018-05-26,Près du café,1500\n"
    "Poa annua,-7.25,47.375,2019-06-03,Zürich – Süd,2.5\n"
)
EUROPEAN = (
    "Species;Lon;Lat;Date;Locality;Accuracy (m)\r\n"
    "Poa alpina;8,125;46,5;26.05.2018;Près du café;1.500\r\n"
    "Poa annua;-7,25;47,375;03.06.2019;Zürich – Süd;2,5\r\n"
)
SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "European": EUROPEAN.encode("cp1252"),
    "separator hint": b"sep=;\r\n" + EUROPEAN.encode(),
    "titles": f"Survey of 2019, all species\nDate:,3 June\n\n{CLEAN}\n,,,,,\n".encode(),
    "padding": CLEAN.replace(",", " , ").encode(),
    "quoted after spaces": "\n".join(
        ", ".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.splitlines()
    ).encode(),
    "trailing separators": CLEAN.replace("5\n", "5,,\n").encode(),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_rows(read, way):
    expected = read(CLEAN.encode()).rows.drop(columns="row")
    assert expected.locality.tolist() == ["Près du café", "Zürich – Süd"]
    pd.testing.assert_frame_equal(read(SAVED[way]).rows.drop(columns="row"), expected)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_file_is_decoded(read, encoding):
    lines = ["Poa alpina,8.5,46.5," + "a" * 1000] * 5000
    records = read("taxon,lon,lat,notes", *lines, "Poa annua,8.5,46.5,Forêt", encoding=encoding)
    assert records.rows.notes.iloc[-1] == "Forêt"


def test_markdown_fences_are_not_rows(read):
    records = read("```csv", "taxon,lon,lat", "Poa alpina,8.5,46.5", "```")
    assert (records.read, records.rows.row.tolist()) == (1, [3])


def test_a_short_row_is_padded_and_a_long_one_is_skipped(read):
    records = read("taxon,lon,lat,notes", "Poa alpina,8.5,46.5", "Poa annua,-96,34,30,5")
    assert records.rows.taxon.tolist() == ["Poa alpina"]
    assert records.skipped[["row", "reason"]].to_numpy().tolist() == [[3, "too_many_cells"]]


@pytest.mark.parametrize("header", ["gbifID", "number"])
def test_a_quote_mark_in_a_tab_separated_file_loses_no_row(read, header):
    records = read(
        f"{header}\tspecies\tlocality\tdecimalLongitude\tdecimalLatitude",
        '1\tPoa alpina\t"Old mill\t8.5\t46.5',
        "2\tPoa alpina\tBridge\t8.6\t46.6",
    )
    assert records.rows.locality.tolist() == ['"Old mill', "Bridge"]


def test_an_unclosed_quote_refuses_the_file_rather_than_swallow_rows(read):
    with pytest.raises(InputError, match="row 2 opens a quote"):
        read("taxon,lon,lat,other", 'Poa alpina,8.5,46.5,"tall', "Poa annua,8.6,46.6,short")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Иванов", "utf-8"),
        ("東京", "utf-8"),
        ("São João", "cp1252"),
        ("Peña", "cp1252"),
        ("Bæk’s 3 m²", "cp1252"),
        ("Тверская область", "cp1251"),
    ],
)
def test_a_few_foreign_letters_are_decoded(read_column, text, encoding):
    assert read_column("locality", text, encoding=encoding).rows.locality.tolist() == [text]


@pytest.mark.parametrize(
    ("encoding", "observer"),
    [
        ("cp932", "山田太郎 セイヨウタンポポ"),
        ("cp949", "김민수 서울특별시"),
        ("cp1250", "Małgorzata Wiśniewska z Białowieży"),
        ("cp1254", "Ayşe Yılmaz Doğubayazıt"),
        ("cp1257", "Jānis Bērziņš Ķemeru purvā"),
        ("cp1255", "דוד כהן שמורת החולה"),
        ("cp1256", "محمد عبد الله وادي رم"),
        ("cp874", "สมชาย อุทยานแห่งชาติเขาใหญ่"),
    ],
)
def test_code_pages_of_other_scripts_are_recognised(tmp_path, encoding, observer):
    rows = "".join(f"Cirsium arvense,8.{n},46.5,{observer}\n" for n in range(3))
    (path := tmp_path / "records.csv").write_text(f"taxon,lon,lat,observer\n{rows}", encoding)
    assert set(read_records(path).rows["observer"]) == {observer}
