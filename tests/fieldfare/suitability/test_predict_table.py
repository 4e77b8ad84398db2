import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from config.commands.tables import commands
from fieldfare.errors import CannotModelError, InputError
from fieldfare.metrics import auc
from fieldfare.suitability.predict_table import predict_table

COUNTS = {"warm": 60, "cold": 40, "rare": 8, "lone": 2}


def points(rng, count, heat=0.0, spread=1.0):
    return pd.DataFrame(
        {
            "x": rng.random(count).round(5),
            "y": rng.random(count).round(5),
            "heat": rng.normal(heat, spread, count).round(2),
            "rain": rng.normal(size=count).round(2),
            "soil": rng.choice(["clay", "sand"], count),
        }
    )


@pytest.fixture(scope="module")
def samples():
    rng = np.random.default_rng(0)
    optima = zip(COUNTS.items(), (1, -1, 2, 0), strict=True)
    parts = {name: points(rng, count, heat, 0.5) for (name, count), heat in optima}
    return pd.concat(parts, names=["species"]).reset_index("species").reset_index(drop=True)


@pytest.fixture(scope="module")
def sites():
    return (
        points(np.random.default_rng(1), 200).rename(index="{:04}".format).reset_index(names="id")
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def run(samples, sites, background=None, *, categorical=("soil",), **written):
        folder, paths = tmp_path_factory.mktemp("tables"), {}
        for name, table in {"samples": samples, "sites": sites, "background": background}.items():
            if table is not None:
                paths[name] = folder / f"{name}.csv"
                table.to_csv(paths[name], **{"index": False} | written)
        made = predict_table(**paths, out=folder / "out.csv", categorical=categorical)
        return made, pd.read_csv(folder / "out.csv", dtype={"id": str})

    return run


@pytest.fixture(scope="module")
def plain(run, samples, sites):
    return run(samples, sites)[1]


def test_each_species_gets_its_niche(plain, sites):
    assert list(plain) == ["id", *COUNTS]
    assert plain["id"].tolist() == sites["id"].tolist()
    assert auc(sites["heat"] < 0, plain["cold"]) > 0.9
    assert auc(sites["heat"] > 0, plain["warm"]) > 0.9
    assert auc(sites["heat"] > 1.5, plain["rare"]) > 0.9
    assert plain["lone"].isna().all()


def test_sites_play_no_part_in_fitting_and_their_coordinates_none_at_all(
    run, samples, sites, plain
):
    few = sites[:3].assign(x=5, y=7, note="wet")[["id", "x", "y", "soil", "note", "rain", "heat"]]
    pd.testing.assert_frame_equal(run(samples, few)[1], plain[:3])


def test_order_repeats_totals_case_and_locale_change_nothing(run, samples, sites, plain):
    shuffled = pd.concat([samples, samples[:20]]).sample(frac=1, random_state=0)
    shuffled.loc[999] = ["Total", 55.5, 50.5, 20.5, 3.5, ""]
    sites = sites.rename(columns=str.upper)
    found = run(shuffled, sites, sep=";", decimal=",", encoding="utf-8-sig", index=True)[1]
    pd.testing.assert_frame_equal(found[list(plain)], plain)


def test_missing_values_are_left_out_and_new_classes_are_not(run, samples, sites, plain):
    gappy = sites[:4].assign(soil=["peat", "-9999", "clay", "clay"], rain=[0, 0, -9999, None])
    made, found = run(pd.concat([samples, samples[:1].assign(heat=-9999)]), gappy)
    assert found["warm"].notna().tolist() == [True, False, False, False]
    assert (made.sites_without_values, made.training_rows_without_values) == (3, 1)


def test_one_species_needs_a_background(run, samples, sites):
    warm = samples[samples["species"] == "warm"]
    with pytest.raises(CannotModelError, match="Give a background file"):
        run(warm, sites)
    background = points(np.random.default_rng(2), 300).assign(species="background")
    found = run(warm, sites, background[list(samples)])[1]
    assert auc(abs(sites["heat"] - 1) < 0.5, found["warm"]) > 0.85


def test_bad_tables_name_the_file_and_the_column(run, samples, sites):
    with pytest.raises(InputError, match=r"sites\.csv: .* column rain"):
        run(samples, sites.drop(columns="rain"))
    with pytest.raises(InputError, match=r"samples\.csv: the column soil holds .* row 2"):
        run(samples, sites, categorical=())
    with pytest.raises(InputError, match=r"samples\.csv: there is no predictor rock"):
        run(samples, sites, categorical=["rock"])
    with pytest.raises(InputError, match=r"samples\.csv: it has no column x"):
        run(samples.drop(columns="x"), sites)
    with pytest.raises(InputError, match=r"samples\.csv: it has no column species"):
        run(samples.drop(columns="species"), sites)


def test_the_command_reports_the_species_and_keeps_its_inputs(samples, sites, tmp_path):
    files = [str(tmp_path / name) for name in ("samples.csv", "sites.csv", "out.csv")]
    samples.to_csv(files[0], index=False)
    sites[:2].assign(id=["=1+1", "-5"]).to_csv(files[1], index=False)
    arguments = ["predict_table", *files[:2], "--categorical", "soil", "--json", "--out"]
    result = json.loads(CliRunner().invoke(commands, [*arguments, files[2]]).stdout)
    assert (result["species"], list(result["skipped"])) == (list(COUNTS), ["lone"])
    assert pd.read_csv(files[2])["id"].tolist() == ["'=1+1", "-5"]
    assert "would replace" in str(CliRunner().invoke(commands, [*arguments, files[1]]).exception)
