import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from fieldfare.errors import InputError
from fieldfare.suitability.settings import Settings


def test_settings_survive_json():
    settings = Settings(rule="sensitivity:0.9", pinned=("rain",))
    assert Settings(**json.loads(json.dumps(asdict(settings)))) == settings


@pytest.mark.parametrize(
    "rule", ["", "votes", "votes:0", "votes:7", "votes:1.5", "sensitivity:0", "sensitivity:90"]
)
def test_a_bad_rule_names_the_valid_forms(rule):
    with pytest.raises(InputError, match=r"votes:K.*sensitivity:X"):
        Settings(rule=rule)


@pytest.mark.parametrize(
    "bad",
    [
        {"recipe": "best"},
        {"threshold": "half"},
        {"background": "bias_layer"},
        {"thinning_m": -1},
        {"pinned": ["a"], "dropped": ["a"]},
        {"seed": -1},
        {"folds": 1},
        {"correlation_limit": 75},
    ],
)
def test_a_bad_number_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Settings(**bad)


def test_importing_settings_loads_no_numerical_library():
    code = "import sys, fieldfare.suitability.settings; print('numpy' in sys.modules)"
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"False"
