import pytest

from fieldfare.derived.traits import read_traits
from fieldfare.errors import InputError


def test_fences_and_totals_are_not_taxa(tmp_path):
    path = tmp_path / "traits.csv"
    path.write_text("```csv\nspecies,height\nPoa alpina,0.35\nTotal,0.35\n```\n")
    assert read_traits(path)["height"].to_dict() == {"poa alpina": 0.35}
    path.write_text("species,height\n")
    with pytest.raises(InputError, match="no row with a name"):
        read_traits(path)
