"""Red List categories and criteria, however they are spelt."""

import re

from fieldfare.records.sources import header_key

THREATENED = ("CR", "EN", "VU")
NOT_THREATENED = ("NT", "LC")
# The categories that give a label, from the most threatened down.
LABELLED = THREATENED + NOT_THREATENED
EXTINCT = ("EX", "EW", "RE")
CRITERIA = "ABCD"

NAMES = {
    "EX": "Extinct",
    "EW": "Extinct in the Wild",
    "RE": "Regionally Extinct",
    "CR": "Critically Endangered",
    "EN": "Endangered",
    "VU": "Vulnerable",
    "NT": "Near Threatened",
    "LC": "Least Concern",
    "DD": "Data Deficient",
    "NE": "Not Evaluated",
}
_OTHER_SPELLINGS = {
    "CR": "crpe crpew criticallyendangeredpossiblyextinct "
    "criticallyendangeredpossiblyextinctinthewild",
    "NT": "lrnt lrcd lowerrisknearthreatened lowerriskconservationdependent",
    "LC": "lrlc lowerriskleastconcern",
    "NE": "notapplicable notassessed unassessed",
}
_CODES = {
    header_key(spelling): code
    for code, name in NAMES.items()
    for spelling in (code, name, code + name, name + code, *_OTHER_SPELLINGS.get(code, "").split())
}


def category_code(text: str) -> str | None:
    """Return a key of NAMES, or None for text that is no category."""
    return _CODES.get(header_key(text))


def criteria_letters(criteria: str) -> str:
    """Return the main criteria that are cited: "AB" for "A2cd; B1ab(iii)+2ab(iii)"."""
    # Small letters are subcriteria, unless they start a criterion.
    found = re.findall(r"(?<![A-Za-z])[A-E](?![A-Za-z]{2})|(?:^|(?<=[;\s]))[a-e](?=\d|$)", criteria)
    return "".join(sorted({letter.upper() for letter in found}))
