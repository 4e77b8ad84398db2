"""Tidy taxon names, and tell when two spellings are one name."""

import re
import unicodedata

LONGEST_NAME = 300
HYBRID = "×"

_RANKS = {
    **dict.fromkeys(("subsp", "ssp", "subspecies"), "subsp."),
    **dict.fromkeys(("var", "variety"), "var."),
    **dict.fromkeys(("f", "fo", "forma"), "f."),
    "subvar": "subvar.",
    "nothosubsp": "nothosubsp.",
}
_QUALIFIERS = {
    **dict.fromkeys(("agg", "aggr"), "agg."),
    **{word: f"{word}." for word in ("sp", "spp", "cf", "aff", "sect", "subg")},
}
# Lower-case words that begin an authorship or a note on a name's sense.
_AUTHOR_WORDS = frozenset(
    {"auct", "da", "de", "del", "den", "der", "di", "du", "emend", "et", "ex", "fil", "hort", "in"}
    | {"la", "le", "nom", "non", "s.l", "s.s", "s.str", "sensu", "sl", "sstr", "ter", "van", "von"}
)
_EPITHET = re.compile(r"[a-zë][a-zë-]+")
_BINOMIAL = re.compile(r"[A-Z][a-z]+ ([a-z]+)")
_GENUS = re.compile(r"×?[A-Z][a-zë-]+")
# How Latin and Greek epithets end. It tells "Carduus Nutans" from "Canada Goose".
_LATIN_ENDING = re.compile(r"(a|ae|i|um|us|is|ans|ens|oides|odes|ense|ale|are|ex|ix|color)$")
# Second words that are English: what follows them in "Tree of Heaven" is no author.
_ENGLISH_WORD = re.compile(r"of|and|the|white|blue|green|.*(ed|ing|sh|ck|w|y|['’]s)")
_CULTIVAR = re.compile(r"\s['\u2018](\w.*)['’]$")


def clean_name(raw: str) -> str:
    """Return a name without its authorship, in the usual case, spacing and rank markers.

    Codes and common names come through as they are written.
    """
    if (plain := _BINOMIAL.fullmatch(raw)) and plain[1] not in _QUALIFIERS:
        return raw
    text = " ".join(unicodedata.normalize("NFKC", raw).split())
    if re.fullmatch(r"[A-Za-z][a-z]{2,}(_[a-z.-]+)+", text):
        text = text.replace("_", " ")
    if cultivar := _CULTIVAR.search(text):
        return f"{clean_name(text[: cultivar.start()])} '{cultivar[1]}'"
    words = re.sub(r"[×✕]", f" {HYBRID} ", text).split()
    words = [HYBRID if word in ("x", "X") else word for word in words[:-1]] + words[-1:]
    if len(words) > 1 and words[0] == HYBRID:
        words[:2] = [HYBRID + words[1].capitalize()]
    if len(words) < 2:
        return text
    words = _with_usual_case(words)
    if not _GENUS.fullmatch(words[0]):
        return text
    return " ".join(_without_authors(words))


def name_key(raw: str) -> str:
    """Return a key that is equal for all spellings of one name."""
    words = clean_name(raw).replace(HYBRID, " ").replace("ë", "e").casefold().split()
    # Zoologists write a subspecies with no marker, and "sp." adds nothing to a genus.
    if words[1:] in (["sp."], ["spp."]):
        return words[0]
    return " ".join(word for word in words if word not in ("subsp.", "nothosubsp."))


def parent_name(name: str) -> str | None:
    """Return the species of an infraspecific name, and None for any other name."""
    words = clean_name(name).split()
    length = 3 if words[1:2] == [HYBRID] else 2
    species, rest = words[:length], words[length:]
    if not rest or not _GENUS.fullmatch(species[0]) or not _EPITHET.fullmatch(species[-1]):
        return None
    trinomial = len(rest) == 1 and _LATIN_ENDING.search(rest[0])
    return " ".join(species) if trinomial or rest[0] in _RANKS.values() else None


def _with_usual_case(words: list[str]) -> list[str]:
    genus, second = words[:2]
    if genus.isupper() and not second.islower():
        # In capitals, only its punctuation or its year tells an author from an epithet.
        words = [word.lower() if _is_name_part(word.lower()) else word for word in words]
    elif second.istitle() and second.isalpha() and _LATIN_ENDING.search(second):
        words = [genus, second.lower(), *words[2:]]
    if words[0].islower() and words[0].isalpha():
        return [words[0].capitalize(), *words[1:]]
    return words


def _is_name_part(word: str) -> bool:
    return bool(_EPITHET.fullmatch(word)) or word.rstrip(".") in _RANKS | _QUALIFIERS


def _is_epithet(word: str) -> bool:
    return bool(_EPITHET.fullmatch(word)) and word not in _AUTHOR_WORDS


def _without_authors(words: list[str]) -> list[str]:
    genus, *rest = words
    if len(rest) > 1 and re.fullmatch(r"\([A-Z][a-z]+\)", rest[0]) and _is_epithet(rest[1]):
        rest = rest[1:]  # a subgenus
    if not (rest[0].islower() or rest[0] == HYBRID or rest[0].lower().rstrip(".") in _QUALIFIERS):
        # Either a genus with its author, or a common name such as "Canada Goose".
        tail = " ".join(rest)
        is_author = re.search(r"[.&]|[ ,]\d{4}\)?$", tail) and not re.search(r" [a-z]{4,}", tail)
        return [genus] if is_author else words
    if _ENGLISH_WORD.fullmatch(rest[0]) and not re.search(r"[.(&\d]", " ".join(rest)):
        return words
    kept, in_authors = [genus], False
    for position, word in enumerate(rest):
        bare = word.lower().rstrip(".")
        following = rest[position + 1 :]
        if bare in ("sp", "spp"):
            # What follows names a morphospecies: "sp. 1" is not "sp. 2".
            return [*kept, _QUALIFIERS[bare], *following]
        if bare in _RANKS and following and _is_epithet(following[0]) and word != "F.":
            kept.append(_RANKS[bare])
            in_authors = False
        elif bare in _QUALIFIERS or word == HYBRID:
            kept.append(_QUALIFIERS.get(bare, HYBRID))
            in_authors = False
        elif not in_authors and _continues_name(kept, word):
            kept.append(word)
        else:
            in_authors = True
    return kept


def _continues_name(kept: list[str], word: str) -> bool:
    if len(kept) == 1 or kept[-1] in (HYBRID, "sect.", "subg.") or re.fullmatch(r".\.", kept[-1]):
        return True
    if kept[-2:-1] == [HYBRID] and kept[-1].istitle():
        return True
    is_code = re.fullmatch(r"\d{1,3}[a-z]?", word)
    return bool(is_code) or _is_epithet(word.split("/")[0])
