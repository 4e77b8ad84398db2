"""Each learner against scikit-learn's."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, DotProduct
from sklearn.tree import DecisionTreeClassifier

from fieldfare.threat import process
from fieldfare.threat.calibration import log_loss, log_odds, platt_line
from fieldfare.threat.columns import Columns
from fieldfare.threat.forest import fit_forest
from fieldfare.threat.network import fit_networks
from fieldfare.threat.preparation import prepare
from fieldfare.threat.trees import LEAF, fit_tree


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(1400, 4))
    truth = rng.random(1400) < expit(2 * matrix[:, 0] + 2 * matrix[:, 1] * matrix[:, 2])
    preparation, train = prepare(Columns(tuple("abcd"), {}), matrix[:400], truth[:400], rng)
    return train, truth[:400], preparation.features(matrix[400:]), truth[400:]


@pytest.mark.parametrize("fit", [fit_forest, fit_networks, process.fit_process])
def test_learners_match_a_standard_forest_and_their_held_out_scores_are_honest(problem, fit):
    train, known, test, unseen = problem
    member, held_out = fit(train, known, np.random.default_rng(0))
    peer = RandomForestClassifier(100, min_samples_leaf=3, random_state=0).fit(train.values, known)
    loss = log_loss(unseen, member.scores(test))
    assert loss < log_loss(unseen, peer.predict_proba(test.values)[:, 1]) + 0.02
    assert loss - 0.03 < log_loss(known, held_out) < loss + 0.1


def test_the_process_finds_the_same_mode(problem):
    train, known, *_ = problem
    kernel = 0.75 * DotProduct((4 / 0.75) ** 0.5) + 2 * RBF(2)
    peer = GaussianProcessClassifier(kernel, optimizer=None).fit(train.normal.astype(float), known)
    own = process.fit_process(train, known, np.random.default_rng(0))[0].scores(train)
    assert own == pytest.approx(expit(peer.base_estimator_.f_cached), abs=0.01)


def test_the_process_leaves_one_out_as_refitting_would(problem):
    train, known = problem[0].normal[:100], problem[1][:100]
    kernel = 1 + train @ train.T
    quick = process._laplace(kernel, known, np.zeros(100))[2]
    for row in range(5):
        rest = np.arange(100) != row
        coefficients = process._laplace(kernel[rest][:, rest], known[rest], np.zeros(99))[1]
        assert quick[row] == pytest.approx(expit(kernel[row, rest] @ coefficients), abs=0.01)


def test_the_process_scores_taxa_beyond_its_sample(problem, monkeypatch):
    monkeypatch.setattr(process, "MOST_TAXA", 150)
    member, held_out = process.fit_process(*problem[:2], np.random.default_rng(0))
    assert len(member.coefficients) == 150
    assert log_loss(problem[1], held_out) < 0.6


def test_the_process_scores_a_run_of_like_rows_as_it_does_each_alone():
    rng = np.random.default_rng(0)
    matrix = np.column_stack([rng.normal(0, 3, (90, 3)), rng.integers(3, size=90)])
    columns = Columns(("a", "centroid_longitude", "centroid_latitude"), {"genus": list("xyz")})
    truth = matrix[:, :3].sum(axis=1) > 3 * matrix[:, 3] - 3
    preparation, train = prepare(columns, matrix, truth, rng)
    member = process.fit_process(train, truth, rng)[0]
    walk = np.where(np.arange(4) < np.array([0, 0, 1, 2, 3, 4])[:, None], matrix[0], matrix[1])
    alone = [member.scores(preparation.features(row[None]))[0] for row in walk]
    assert member.scores(preparation.features(walk)) == pytest.approx(alone, abs=1e-6)
    assert member.scores(preparation.features(walk[:0])).size == 0


def test_the_tree_has_five_splits_and_the_same_leaves(problem):
    train, known, test, _ = problem
    tree = fit_tree(train.values, known, np.arange(4), splits=5, balanced=False)
    peer = DecisionTreeClassifier(max_leaf_nodes=6, min_samples_leaf=7).fit(train.values, known)
    assert (tree.feature != LEAF).sum() == 5
    assert tree.scores(test) == pytest.approx(tree.share[peer.apply(test.values)])


def test_calibration_recovers_a_known_distortion():
    rng = np.random.default_rng(0)
    scores = rng.random(20_000)
    truth = rng.random(20_000) < expit(-1 + 2 * log_odds(scores))
    assert platt_line(truth, scores) == pytest.approx((-1, 2), abs=0.08)
    assert platt_line(~truth, scores)[1] > 0
