import pytest

from occurrences.models.taxon import Synonym
from occurrences.taxa import taxa_ensure

PLANTS = [
    ("Onopordum acanthium", "Scotch thistle", ""),
    ("Carduus nutans", "Musk thistle", ""),
    ("Isatis tinctoria", "Dyer's woad", ""),
    ("Reynoutria japonica", "Japanese knotweed", ""),
    ("Lonicera japonica", "", ""),
    ("Lonicera", "", ""),
]


@pytest.fixture
def found(db, client):
    knotweed = taxa_ensure(PLANTS)["Reynoutria japonica"]
    Synonym.objects.create(taxon=knotweed, name="Fallopia japonica", key="fallopia japonica")
    return lambda query: [
        taxon["name"] for taxon in client.get("/taxa/search.json", {"q": query}).json()["results"]
    ]


def test_the_best_match_comes_first(found):
    for query, name in {
        "scotch": "Onopordum acanthium",
        "scoth thisle": "Onopordum acanthium",
        "Onoprodum": "Onopordum acanthium",
        "ono aca": "Onopordum acanthium",
        "CARDUUS NUTANS L.": "Carduus nutans",
        "dyers": "Isatis tinctoria",
        "knot weed": "Reynoutria japonica",
        "fallopia": "Reynoutria japonica",
        "lonicera": "Lonicera",
    }.items():
        assert found(query)[:1] == [name], query


def test_nothing_like_it_finds_nothing(found):
    for query in ("", " ", "%", "×", "\0", "zebra", "a" * 5000):
        assert found(query) == []
