"""The forms that a fitted learner takes, and their storage as plain arrays."""

from dataclasses import fields
from pathlib import Path
from typing import get_args

import numpy as np

from fieldfare.learners.network_model import NetworkModel
from fieldfare.learners.pair_model import PairModel
from fieldfare.learners.term_model import TermModel
from fieldfare.learners.tree_model import TreeModel

Model = TermModel | TreeModel | PairModel | NetworkModel
MODEL_FORMS: dict[str, type[Model]] = {form.form: form for form in get_args(Model)}


def save_model(model: Model, path: Path) -> None:
    np.savez_compressed(path, **{field.name: getattr(model, field.name) for field in fields(model)})


def load_model(form: str, path: Path) -> Model:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        # Indexing by () turns the arrays that hold a single value back into scalars.
        return MODEL_FORMS[form](**{name: arrays[name][()] for name in arrays.files})
