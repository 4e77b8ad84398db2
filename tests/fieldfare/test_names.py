import pytest

from fieldfare.names import clean_name, name_key, parent_name

CLEANED = [
    ("Carduus nutans L.", "Carduus nutans"),
    ("  carduus \u00a0nutans ", "Carduus nutans"),
    ("CARDUUS NUTANS L.", "Carduus nutans"),
    ("Carduus Nutans", "Carduus nutans"),
    ("Carduus_nutans", "Carduus nutans"),
    ("Centris pallida Fox, 1899", "Centris pallida"),
    ("CENTRIS PALLIDA FOX, 1899", "Centris pallida"),
    ("Delphinium bolosii C.Blanché & Molero", "Delphinium bolosii"),
    ("Taeniatherum caput-medusae (L.) Nevski", "Taeniatherum caput-medusae"),
    ("Centaurea stoebe L. ssp. micranthos (Gugler) Hayek", "Centaurea stoebe subsp. micranthos"),
    ("Euphorbia esula var esula", "Euphorbia esula var. esula"),
    ("Rosa rugosa Thunb. f. alba Rehder", "Rosa rugosa f. alba"),
    ("Ficus microcarpa L. f.", "Ficus microcarpa"),
    ("Impatiens tinctoria Hook. f. ex Oliv.", "Impatiens tinctoria"),
    ("Aedes aegypti de Meijere", "Aedes aegypti"),
    ("Bombus (Pyrobombus) impatiens Cresson, 1863", "Bombus impatiens"),
    ("Canis lupus familiaris Linnaeus, 1758", "Canis lupus familiaris"),
    ("Lonicera x bella Zabel", "Lonicera × bella"),
    ("Lonicera ×bella", "Lonicera × bella"),
    ("x Cuprocyparis leylandii", "×Cuprocyparis leylandii"),
    ("Salix alba x Salix fragilis", "Salix alba × Salix fragilis"),
    ("Lonicera L.", "Lonicera"),
    ("Cardaria spp", "Cardaria spp."),
    ("Acer rubrum L. 'October Glory'", "Acer rubrum 'October Glory'"),
]
UNCHANGED = [
    "",
    "Cardaria spp.",
    "Myrcia sp. 2",
    "Carex cf. nigra",
    "Rubus fruticosus agg.",
    "sp_01",
    "nsw01",
    "CANU4",
    "Species 12",
    "Species B",
    "BOLD:AAG8025",
    "Scotch thistle",
    "Canada Goose",
    "Great Blue Heron",
    "Common St. John's wort",
    "Dyer's woad",
    "Tree of Heaven",
    "Lesser black-backed Gull",
    "Lily of the valley",
    "Black-eyed Susan",
    "Yellow star-thistle",
]


@pytest.mark.parametrize(("raw", "clean"), CLEANED)
def test_a_name_is_cleaned_once_and_for_all(raw, clean):
    assert clean_name(raw) == clean
    assert clean_name(clean) == clean


@pytest.mark.parametrize("name", UNCHANGED)
def test_codes_and_common_names_survive(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    "spellings",
    [
        ["Lonicera × bella", "LONICERA X BELLA", "Lonicera bella Zabel", "lonicera ×bella"],
        ["Poa alpina ssp. minor", "Poa alpina L. subsp. minor Koch", "Poa alpina minor"],
        ["Canada Goose", "canada goose", "CANADA GOOSE"],
        ["Cirsium Vulgare", "Cirsium vulgare (Savi) Ten."],
        ["Isoëtes lacustris", "Isoetes lacustris"],
        ["Cardaria spp.", "Cardaria sp", "Cardaria"],
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len({name_key(spelling) for spelling in spellings}) == 1


def test_different_names_have_different_keys():
    names = [*UNCHANGED, "Poa alpina", "Poa alpina var. minor", "Poa alpina ssp. minor"]
    names += ["Myrcia sp. 1", "sp_02", "Species A", "Carex nigra", "Great Egret"]
    assert len({name_key(name) for name in names}) == len(names)


@pytest.mark.parametrize(
    ("name", "parent"),
    [
        ("Linaria dalmatica ssp. dalmatica", "Linaria dalmatica"),
        ("Euphorbia esula var. esula", "Euphorbia esula"),
        ("Mentha x piperita var. citrata", "Mentha × piperita"),
        ("Canis lupus familiaris", "Canis lupus"),
        ("Canis lupus", None),
        ("Cardaria spp.", None),
        ("Lonicera × bella", None),
        ("Great blue heron", None),
        ("", None),
    ],
)
def test_parent_name(name, parent):
    assert parent_name(name) == parent
