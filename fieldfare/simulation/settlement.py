"""Towns, the roads between them and the districts around them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2
from scipy.ndimage import distance_transform_edt, gaussian_filter, gaussian_filter1d
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from fieldfare.simulation.fields import Field, noise, travel_graph
from fieldfare.simulation.island import Island

# From west to east.
DISTRICTS = (
    "Westmark", "Mistvale", "Fernhollow", "Highcombe", "Larkmoor", "Thornreach", "Sunderlee",
    "Dryhaven",
)  # fmt: skip


@dataclass(frozen=True)
class Settlement:
    towns: NDArray[np.int64]  # the cell of each district's town
    town_distance: Field  # metres from each town: (towns, rows, columns)
    road_distance: Field  # metres
    roads: dict[str, shapely.LineString]  # in WGS84
    districts: dict[str, shapely.Geometry]  # in WGS84


def settle(rng: np.random.Generator, island: Island, elevation: Field, slope: Field) -> Settlement:
    towns = _towns(rng, island, elevation)
    sites = np.column_stack(island.grid.centres(towns))
    cost = (1 + elevation / 250 + (slope / 4) ** 2) * np.exp(
        0.4 * noise(rng, slope.shape, smoothness=1)
    )
    cost[~island.land] = 1e6
    travel, came_from = dijkstra(travel_graph(cost), indices=towns, return_predecessors=True)

    town_distance = np.array([np.hypot(island.x - x, island.y - y) for x, y in sites])
    journeys = {
        f"{DISTRICTS[a]} to {DISTRICTS[b]}": (a, towns[b]) for a, b in _neighbouring_pairs(sites)
    }
    # Each town also has a road up a valley, to the nearest of its district's hill country.
    hilliness = gaussian_filter(elevation, 2500 / island.cell_size).ravel()
    nearest_town = town_distance.argmin(axis=0)
    for town, name in enumerate(DISTRICTS):
        district = np.flatnonzero(island.land & (nearest_town == town))
        hills = district[hilliness[district] > np.quantile(hilliness[district], 0.93)]
        hills = hills[hills != towns[town]]
        journeys[f"{name} valley road"] = town, hills[travel[town, hills].argmin()]

    roads, off_road = {}, np.ones(island.land.shape, bool)
    for name, (start, destination) in journeys.items():
        route = [destination]
        while route[-1] != towns[start]:
            route.append(came_from[start, route[-1]])
        off_road.flat[route] = False
        points = np.column_stack(island.grid.centres(route))
        points[1:-1] = gaussian_filter1d(points, 0.8, axis=0, mode="nearest")[1:-1]
        roads[name] = island.in_degrees(shapely.LineString(points))

    return Settlement(
        towns,
        town_distance,
        distance_transform_edt(off_road, sampling=island.cell_size),
        roads,
        _districts(island, sites),
    )


def _towns(rng: np.random.Generator, island: Island, elevation: Field) -> NDArray[np.int64]:
    """Share out the land, and found a town on low ground near the middle of each share."""
    cells = np.flatnonzero(gaussian_filter(island.land * 1.0, 1, mode="constant") > 0.99)
    points = np.column_stack(island.grid.centres(cells))
    middles, _ = kmeans2(points[::7], len(DISTRICTS), minit="++", seed=rng)
    drawback = cdist(middles, points) + 25 * elevation.flat[cells]
    # Each town stays in its own share, so that no two choose the same valley floor.
    drawback[drawback > drawback.min(axis=0)] = np.inf
    towns = cells[drawback.argmin(axis=1)]
    return towns[np.argsort(island.x.flat[towns], kind="stable")]


def _neighbouring_pairs(sites: Field) -> list[tuple[int, int]]:
    """Pair the towns that have no third town between them: the Gabriel graph."""
    squared = cdist(sites, sites, "sqeuclidean")
    return [
        (a, b)
        for a, b in combinations(range(len(sites)), 2)
        if squared[a, b] <= (squared[a] + squared[b]).min()
    ]


def _districts(island: Island, sites: Field) -> dict[str, shapely.Geometry]:
    towns = shapely.MultiPoint(sites)
    extent = shapely.box(island.x.min(), island.y.min(), island.x.max(), island.y.max())
    shares = shapely.voronoi_polygons(towns, extend_to=extent.buffer(5000), ordered=True)
    return {
        name: share.intersection(island.boundary)
        for name, share in zip(DISTRICTS, island.in_degrees(shares).geoms, strict=True)
    }
