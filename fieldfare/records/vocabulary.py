"""The words that sources use for our few values."""

import re

from fieldfare.records.column import Column, Mask
from fieldfare.records.sources import header_key

_YES = "1 true t yes y x wahr vrai oui ja si verdadero"
_NO = "0 false f no n falsch faux non nein nee falso"


def _meanings(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split()}


FLAGS = _meanings(yes=_YES, no=_NO)
VERIFICATIONS = _meanings(
    verified=f"{_YES} verified accepted approved confirmed validated valid correct research "
    "researchgrade consideredcorrect acceptedcorrect acceptedconsideredcorrect verifiedbyexpert "
    "expertverified verifiedbycurator verifiedbycollector",
    unverified=f"{_NO} unverified notverified unconfirmed notconfirmed pending unreviewed "
    "notreviewed needsid casual plausible queried awaitingreview awaitingcheck unvalidated "
    "requiresverification verificationrequired needsreview submitted doubtful uncertain",
    rejected="rejected notaccepted incorrect invalid misidentified refused unabletoverify "
    "notacceptedincorrect notacceptedunabletoverify",
)
FINDINGS = _meanings(
    found=f"{_YES} found present presence p positive detected observed seen untreated common "
    "rare irregular",
    treated="treated",
    eradicated="eradicated",
    not_found=f"{_NO} notfound absent absence a negative notdetected undetected notpresent "
    "notseen notobserved",
)


def word_key(text: str) -> str:
    if re.match(r"\W*\d", text):
        # A number keeps its sign and point: -1 and 0.1 are not 1.
        return re.sub(r"[.,]0+$", "", text)
    return header_key(text)


def translate(column: Column, meanings: dict[str, str]) -> Column:
    """Return each row's meaning, which is empty for an unknown word."""
    return column.convert(lambda text: meanings.get(word_key(text), ""))


def says_yes(column: Column) -> Mask:
    return translate(column, FLAGS).equals("yes")


def says_no(column: Column) -> Mask:
    return translate(column, FLAGS).equals("no")


def says_something(column: Column) -> Mask:
    """For columns that hold either a flag or, in its place, a description."""
    return column.filled() & ~says_no(column) & ~column.matches("^(none|unknown)$")


def licence_code(text: str) -> str:
    """Return the short form of a Creative Commons licence's name or address, or nothing."""
    words = re.findall(r"[a-z]+|\d+", text.lower())
    joined = "".join(words)
    if joined.startswith("cc0") or "publicdomain" in joined or "cczero" in joined:
        return "CC0"
    if "ccby" not in joined and "creativecommons" not in joined:
        return ""
    terms = {"BY": "attribution", "NC": "noncommercial", "SA": "sharealike", "ND": "noderiv"}
    held = [code for code, name in terms.items() if code.lower() in words or name in joined]
    return "-".join(["CC", *held]) if "BY" in held else ""
