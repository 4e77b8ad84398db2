"""One iNaturalist observation, as each kind of file gives it."""

from occurrences.models import Observation

TRUE_POINT = (-111.5123456789, 40.5123456789)
FALSE_POINT = (-111.4312345678, 40.4412345678)


def stored():
    return list(Observation.objects.order_by("pk").values())


def as_table(*rows, separator=","):
    lines = [rows[0], *(row.values() for row in rows)]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


def slim(point=TRUE_POINT, **changes):
    row = {"id": 7, "observed_on": "2020-05-26", "quality_grade": "research"}
    row |= {"longitude": point[0], "latitude": point[1], "scientific_name": "Aus bus"}
    return as_table(row | changes)


def full(point=TRUE_POINT, **changes):
    is_false = point == FALSE_POINT
    columns = {
        "user_login": "walker",
        "license": "CC-BY",
        "description": "By the gate",
        "place_guess": "Utah" if is_false else "Mill Lane",
        "positional_accuracy": 5,
        "public_positional_accuracy": 27_900 if is_false else 5,
        "coordinates_obscured": is_false,
    }
    return slim(point, **columns | changes)


def with_access():
    return full(FALSE_POINT, private_longitude=TRUE_POINT[0], private_latitude=TRUE_POINT[1])


def through_gbif(point=TRUE_POINT, **changes):
    row = {
        "gbifID": 900,
        "datasetKey": "50c9509d-22c7-4a22-a47d-8c48425ef4a7",
        "catalogNumber": 7,
        "scientificName": "Aus bus L.",
        "decimalLongitude": round(point[0], 6),
        "decimalLatitude": round(point[1], 6),
        "coordinateUncertaintyInMeters": 27_900 if point == FALSE_POINT else 5,
        "eventDate": "2020-05-26T10:00",
        "recordedBy": "A Full Name",
        "license": "CC_BY_4_0",
        "locality": "",
    }
    return as_table(row | changes, separator="\t")
