"""Making a layer from other layers or from vector features, one window at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS
from rasterio.windows import Window

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.rasters import indices, terrain
from fieldfare.rasters.align import AlignedLayer, Target, WindowReader, write_layer
from fieldfare.rasters.crs import metres_per_unit
from fieldfare.rasters.derivations import KINDS, Derivation
from fieldfare.rasters.features import POLYGONS, Features
from fieldfare.rasters.grid import widened
from fieldfare.rasters.stack import LayerStack
from fieldfare.rasters.terrain import Values

# In cells. The ring is that of Cerrejón et al.
TPI_RADIUS, TPI_INNER_SHARE = 20, 0.75
DENSITY_RADIUS = 5
MAX_RADIUS = 500


def derive_layer(
    derivation: Derivation,
    target: Target,
    *,
    stack: LayerStack | None = None,
    name: str | None = None,
    trusted: bool = False,
    progress: Progress = silent,
) -> AlignedLayer:
    """Write the layer. `stack` holds those that it is made from, on the target's grid.

    A mask is 1 where it keeps a cell, and has no value elsewhere. No map has one there either.
    """
    grid = target.grid
    cell_size = abs(grid.transform.a) * metres_per_unit(CRS(grid.crs))
    if derivation.features:
        progress(0, f"Reading {derivation.features.name}")
        features = Features.read(derivation.features, grid, crs=derivation.crs, trusted=trusted)
        read = _from_features(derivation, features, cell_size)
    elif stack:
        read = _from_layers(derivation, stack, cell_size)
    else:
        raise InputError(f"{derivation.kind} is made from other layers, and none were given.")
    return write_layer(
        read,
        target,
        name=name or derivation.default_name,
        categorical=False,
        if_empty="It would leave out every cell."
        if derivation.is_mask
        else "Check the layers that it is made from, and any radius.",
        progress=progress,
    )


def _from_layers(derivation: Derivation, stack: LayerStack, cell_size: float) -> WindowReader:
    roles = KINDS[derivation.kind].needs
    inputs = [stack.subset([derivation.layers[r]]) for r in roles if r in derivation.layers]
    for (layer,) in (one.layers for one in inputs):
        if layer.categorical != derivation.is_mask:
            holds = "classes, not numbers" if layer.categorical else "numbers, not classes"
            raise InputError(f"{layer.name} holds {holds}, so it cannot make {derivation.kind}.")
    formula, margin = _formula(derivation, cell_size)

    def read(window: Window) -> Values:
        values = [_read_beyond_edges(one, widened(window, margin)) for one in inputs]
        return formula(*(v * (derivation.scale or 1) + (derivation.offset or 0) for v in values))

    return read


def _formula(derivation: Derivation, cell_size: float) -> tuple[Callable[..., Values], int]:
    """Return a function of the input layers, and the margin of cells that it uses up."""
    match derivation.kind:
        case "slope":
            return lambda heights: terrain.slope(heights, cell_size), 1
        case "eastness":
            return lambda heights: terrain.facing(heights)[0], 1
        case "northness":
            return lambda heights: terrain.facing(heights)[1], 1
        case "ruggedness":
            return terrain.ruggedness, 1
        case "tpi":
            outer = _radius_in_cells(derivation, TPI_RADIUS, cell_size)
            given = derivation.inner_radius
            inner = outer * TPI_INNER_SHARE if given is None else given / cell_size
            ring = terrain.ring(outer, max(inner, 1))
            if not ring.any():
                raise InputError(
                    f"No cell lies from {inner * cell_size:g} to {outer * cell_size:g} m away. "
                    "Make the inner radius smaller."
                )
            return lambda heights: terrain.position(heights, ring), len(ring) // 2
        case "class_mask":
            return lambda codes: _keep(~np.isin(codes, derivation.classes or ())), 0
    return getattr(indices, derivation.kind), 0


def _from_features(derivation: Derivation, features: Features, cell_size: float) -> WindowReader:
    if derivation.kind == "distance":
        return lambda window: features.distance(window) * cell_size
    if derivation.kind == "density":
        return _density(
            features, _radius_in_cells(derivation, DENSITY_RADIUS, cell_size), cell_size
        )
    reach = (derivation.radius or 0) / cell_size
    thin = features.without_polygons()

    def read(window: Window) -> Values:
        left_out = features.distance(window) <= reach if reach else features.covers(window)
        if reach < 0.5:
            # Lines and points have no width, yet must leave out the cells that they run through.
            left_out |= thin.distance(window) <= 0.5
        return _keep(~left_out)

    return read


def _density(features: Features, radius: float, cell_size: float) -> WindowReader:
    if len(features.dimensions) > 1:
        raise InputError(
            "A density needs only points, only lines or only polygons, and this file mixes them. "
            "Save each kind in a file of its own."
        )
    (dimension,) = features.dimensions
    disk = terrain.ring(radius)
    # Points for each km², km of line for each km², or km² of polygon for each km².
    unit = (cell_size / 1000) ** (dimension - POLYGONS) / disk.sum()

    def read(window: Window) -> Values:
        total = terrain.sum_over(features.amount(widened(window, len(disk) // 2)), disk)
        # The Fourier transform leaves a trace where there should be nothing.
        return np.where(total > 1e-8, total * unit, 0)

    return read


def _radius_in_cells(derivation: Derivation, default: float, cell_size: float) -> float:
    cells = default if derivation.radius is None else round(derivation.radius / cell_size, 6)
    if not 1 <= cells <= MAX_RADIUS:
        raise InputError(
            f"The radius must be from {cell_size:g} to {MAX_RADIUS * cell_size:g} m "
            f"(1 to {MAX_RADIUS} cells), not {cells * cell_size:g}."
        )
    return cells


def _keep(kept: NDArray[np.bool_]) -> Values:
    return np.where(kept, 1, np.nan)


def _read_beyond_edges(layer: LayerStack, window: Window) -> Values:
    within = window.intersection(Window(0, 0, layer.grid.width, layer.grid.height))
    padding = np.abs(np.subtract(window.toranges(), within.toranges()))
    return np.pad(layer.read(within)[0].astype(float), padding, constant_values=np.nan)
