"""What the pages call the kinds of derived layer, and the layers of the catalogue."""

from django.utils.translation import gettext_lazy as _

KIND_GROUPS: dict[object, dict[str, tuple[object, object]]] = {
    _("From elevation"): {
        "slope": (_("Slope"), _("Steepness, in degrees.")),
        "northness": (_("Northness"), _("1 where the ground faces north, −1 where south.")),
        "eastness": (_("Eastness"), _("1 where the ground faces east, −1 where west.")),
        "ruggedness": (
            _("Ruggedness"),
            _("How much a cell’s height differs from its neighbours’."),
        ),
        "tpi": (_("Topographic position"), _("Height above a ring of ground: ridge or hollow.")),
    },
    _("From roads, water or other features"): {
        "distance": (_("Distance"), _("Metres to the nearest feature, even outside the area.")),
        "density": (_("Density"), _("Points or km of line per km², or the share under polygons.")),
    },
    _("From satellite bands"): {
        "ndvi": ("NDVI", _("Greenness.")),
        "evi2": ("EVI2", _("Greenness, for dense vegetation. It needs reflectance from 0 to 1.")),
        "ndwi": ("NDWI", _("Water in vegetation, from near and shortwave infrared.")),
        "bsi": ("BSI", _("Bare soil.")),
        "ratio": (_("Ratio"), _("One layer divided by another.")),
    },
    _("Leave places out of maps"): {
        "mask": (_("Mask of features"), _("Leaves out lakes, roads or whatever a file holds.")),
        "class_mask": (
            _("Mask of classes"),
            _("Leaves out some classes of a layer, such as water."),
        ),
    },
}
KIND_WORDS = {kind: words for group in KIND_GROUPS.values() for kind, words in group.items()}

RADIUS_HELP = {
    "tpi": _("The ring’s outer edge. Default: 20 cells."),
    "density": _("Features this near a cell count. Default: 5 cells."),
    "mask": _("Also leave out cells this near a feature."),
}

CATALOGUE = {
    "elevation": _("Height above sea level"),
    "bio1": _("Mean temperature"),
    "bio2": _("Mean daily range of temperature"),
    "bio3": _("Isothermality"),
    "bio4": _("Seasonality of temperature"),
    "bio5": _("Maximum of the warmest month"),
    "bio6": _("Minimum of the coldest month"),
    "bio7": _("Annual range of temperature"),
    "bio8": _("Temperature of the wettest quarter"),
    "bio9": _("Temperature of the driest quarter"),
    "bio10": _("Temperature of the warmest quarter"),
    "bio11": _("Temperature of the coldest quarter"),
    "bio12": _("Annual precipitation"),
    "bio13": _("Precipitation of the wettest month"),
    "bio14": _("Precipitation of the driest month"),
    "bio15": _("Seasonality of precipitation"),
    "bio16": _("Precipitation of the wettest quarter"),
    "bio17": _("Precipitation of the driest quarter"),
    "bio18": _("Precipitation of the warmest quarter"),
    "bio19": _("Precipitation of the coldest quarter"),
}
