"""The member that a group's taxa share: one network, trained and cross-validated once for all."""

import hashlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from fieldfare.errors import InputError
from fieldfare.learners.network import Network, fit_network
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.background import Cells, topped_up
from fieldfare.suitability.cross_validation import Fit, HeldOut
from fieldfare.suitability.folds import Folds, both_folds
from fieldfare.suitability.sampling import cells_with_values, rows_at
from fieldfare.suitability.selection import Decision, Trial
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.thinning import thin
from fieldfare.suitability.training_rows import TrainingRows
from fieldfare.suitability.workers import results_anywhere

NAME, LABEL = "shared_network", "Shared network"
_GROUPS_KEPT = 8
# With this many presences, a taxon's own members have a third of the say. With more, up to half.
_RICH_PRESENCES = 200


def network_weight(presences: int) -> float:
    """Return the network's weight, as a multiple of the taxon's own members' together."""
    return 1 + _RICH_PRESENCES / presences


class Community:
    """`sites` has one row for each place. `taxa` lists each taxon's rows among them."""

    def __init__(
        self,
        sites: TrainingRows,
        taxa: Sequence[NDArray[np.intp]],
        background: NDArray[np.bool_],
        settings: Settings,
    ) -> None:
        spans = zip(sites.names, np.ptp(sites.values, axis=0), strict=True)
        usable = sorted(name for name, span in spans if span and name not in settings.left_out)
        self.sites = sites.with_layers(tuple(usable))
        self.background, self.settings = background, settings
        at = np.concatenate(taxa), np.repeat(np.arange(len(taxa)), [rows.size for rows in taxa])
        self.found = csr_array((np.ones(at[0].size, bool), at), shape=(background.size, len(taxa)))
        self._by_fold: list[tuple[Folds, dict[int, Network]]] = []

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Community) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        sites, found = self.sites, self.found
        arrays = (*astuple(sites)[1:], self.background, found.indices, found.indptr)
        digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays)).digest()
        return digest, found.shape, sites.names, self.settings

    @cached_property
    def network(self) -> Network:
        return self._fit(np.ones_like(self.background))

    def decision(
        self, taxon: int, rows: TrainingRows, others: Sequence[Trial], workers: int | None = None
    ) -> Decision:
        """Score a taxon's rows, and weigh the network against the `others`."""
        layers = np.ascontiguousarray(rows.with_layers(self.sites.names).values.T)
        model = self.network.model(taxon)
        parameters = {"taxa": self.found.shape[1], "cells": self.found.shape[0]}
        multiple = network_weight(int(rows.presence.sum()))
        weight = multiple * (sum(trial.fit.weight for trial in others) or 1.0)
        fit = Fit(model, self.sites.names, parameters, model.predict(layers), weight)

        # A row that is none of the sites trained no network, and goes with the nearest site.
        places = KDTree(np.column_stack([self.sites.x, self.sites.y]))
        nearest = places.query(np.column_stack([rows.x, rows.y]))[1]
        held_out = []
        own = [t.held_out for t in others], [t.by_block for t in others if t.by_block]
        for (folds, networks), members in zip(self._fold_networks(workers), own, strict=True):
            scores = np.empty(nearest.size, dtype=np.float32)
            for fold, network in networks.items():
                inside = folds[nearest] == fold
                scores[inside] = network.model(taxon).predict(layers.compress(inside, axis=1))
            weights = np.sum([m.weights for m in members] or [np.ones(scores.size)], axis=0)
            if others and np.unique(folds[nearest[rows.presence]]).size == 1:
                # That fold's network never saw the taxon, and its one score would pass for skill.
                scores[:], weights[:] = 0, 0
            held_out.append(HeldOut(rows.presence, scores, multiple * weights))
        trial = Trial(0, fit, *held_out)
        if not trial.held_out.weights.any():
            return Decision(NAME, LABEL, trial, False, "The records lie too close to test it.")
        if trial.held_out.auc <= 0.5:
            return Decision(NAME, LABEL, trial, False, "It does no better than chance.")
        return Decision(NAME, LABEL, trial, True, "")

    def _fold_networks(self, workers: int | None) -> list[tuple[Folds, dict[int, Network]]]:
        """The folds are the group's, and each withholds every taxon's records at its sites."""
        if not self._by_fold:
            kinds = [(f, np.unique(f).tolist()) for f in both_folds(self.sites, self.settings)]
            masks = [folds != fold for folds, numbers in kinds for fold in numbers]
            # Its small steps hold the interpreter's lock, so local threads would gain nothing.
            with results_anywhere(self._fit, masks, workers, most_here=1) as networks:
                self._by_fold = [(f, {n: next(networks) for n in numbers}) for f, numbers in kinds]
        return self._by_fold

    def _fit(self, training: NDArray[np.bool_]) -> Network:
        return fit_network(
            self.sites.values[training],
            self.found[np.flatnonzero(training)],
            self.background[training],
            categorical=self.sites.categorical,
            seed=self.settings.seed,
        )


@dataclass(frozen=True)
class Membership:
    community: Community
    taxon: int


def join_community(
    presence_cells: ArrayLike,
    group_cells: ArrayLike,
    group_taxa: ArrayLike,
    stack: LayerStack,
    settings: Settings,
) -> Membership:
    """Return the taxon's place in its group. Taxa of the same group get the same Community."""
    cells, labels = np.asarray(group_cells, dtype=np.int64), np.asarray(group_taxa)
    if labels.shape != cells.shape:
        raise InputError("group_taxa must name the taxon of each of group_cells.")
    order = np.argsort(labels, kind="stable")
    by_taxon = np.split(cells[order], np.unique(labels[order], return_index=True)[1][1:])
    own, *others = (np.unique(np.asarray(part, np.int64)) for part in (presence_cells, *by_taxon))
    # A taxon is known by its cells alone, so it does not matter which one asks.
    taxa = sorted([own, *others], key=np.ndarray.tobytes)
    place = next(index for index, part in enumerate(taxa) if part is own)
    return Membership(_first_equal(_community(taxa, stack, settings)), place)


@lru_cache(maxsize=_GROUPS_KEPT)
def _first_equal(community: Community) -> Community:
    """Return an earlier community of the same content, whose networks are already fitted."""
    return community


def _community(reported: list[Cells], stack: LayerStack, settings: Settings) -> Community:
    def thinned(cells: Cells) -> Cells:
        return thin(cells, stack.grid, settings.thinning_m, settings.seed)

    visited = cells_with_values(np.concatenate(reported), stack)
    presences = [thinned(np.intersect1d(cells, visited)) for cells in reported]
    background = topped_up(thinned(visited), stack, settings)
    cells = np.unique(np.concatenate([background, *presences]))
    return Community(
        rows_at(stack, cells, np.isin(cells, visited)),
        [np.searchsorted(cells, own) for own in presences],
        np.isin(cells, background),
        settings,
    )
