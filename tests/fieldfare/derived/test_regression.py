import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fieldfare.derived.regression import regress
from fieldfare.derived.traits import read_traits
from fieldfare.errors import InputError

RNG = np.random.default_rng(0)
TAXA = pd.DataFrame({"records": RNG.integers(5, 30, 60), "group": RNG.choice([*"abc"], 60)})
AUC = 0.8 - 0.005 * TAXA["records"] + 0.1 * (TAXA["group"] == "b") + RNG.normal(0, 0.01, 60)


def test_one_predictor_matches_scipy():
    (slope,) = regress(AUC, TAXA[["records"]]).terms[0].coefficients
    line = stats.linregress(TAXA["records"], AUC)
    found = slope.estimate, slope.standard_error, slope.p_value
    assert found == pytest.approx((line.slope, line.stderr, line.pvalue))
    (group,) = regress(AUC, TAXA[["group"]]).terms
    anova = stats.f_oneway(*(scores for _, scores in AUC.groupby(TAXA["group"])))
    assert (group.f, group.p_value) == pytest.approx(tuple(anova))


def test_known_effects_are_recovered_past_gaps_and_redundant_traits():
    taxa = TAXA.assign(twice=TAXA["records"].mask(TAXA.index == 3) * 2, same="x")
    found = regress(AUC, taxa, interacting=("records", "group"))
    assert (found.incomplete, found.redundant) == (["3"], ["twice", "same"])
    assert found.terms[0].coefficients[0].estimate == pytest.approx(-0.005, abs=0.001)
    assert found.terms[1].coefficients[0].estimate == pytest.approx(0.1, abs=0.02)
    assert found.terms[2].degrees_of_freedom == 2


def test_too_few_taxa_are_refused():
    with pytest.raises(InputError, match="Too few taxa"):
        regress(AUC[:3], TAXA[:3])


def test_traits_are_numbers_or_classes(tmp_path):
    path = tmp_path / "traits.csv"
    path.write_text("Species;spore;bed\nPoa annua;1,5;Rock\nPoa alpina;NA;rock \nPoa nana;2;\n")
    traits = read_traits(path)
    np.testing.assert_array_equal(traits["spore"], [1.5, np.nan, 2])
    assert traits["bed"].dropna().tolist() == ["rock", "rock"]
    path.write_text("taxon,spore\nPoa annua,1\nPoa alpina,2\nPoa nana,big\n")
    with pytest.raises(InputError, match=r"traits\.csv: the column spore .* 'big'"):
        read_traits(path)
