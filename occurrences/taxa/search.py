"""Finding taxa from what somebody has typed so far."""

import re
import unicodedata
from statistics import fmean

from django.contrib.postgres.search import TrigramWordDistance
from django.db.models import Case, QuerySet, When
from django.db.models.functions import Length
from rapidfuzz.distance import OSA

from fieldfare.names import name_key
from occurrences.models.taxon import Synonym, Taxon

LONGEST_QUERY = 100
CANDIDATES = 100
LEAST_LIKENESS = 0.7


def taxa_matching(query: str, limit: int = 20) -> QuerySet[Taxon]:
    """Return taxa by common name, scientific name or synonym, best first. Typos are forgiven."""
    query = query.replace("\0", "").strip()[:LONGEST_QUERY]
    if not _words(query):
        return Taxon.objects.none()
    key = name_key(query)
    ranked = sorted(
        [
            *_ranked(Taxon.objects.exclude(common_name=""), "common_name", "pk", query),
            *_ranked(Taxon.objects.all(), "key", "pk", key),
            *_ranked(Synonym.objects.all(), "key", "taxon", key),
        ],
        reverse=True,
    )
    best = list(dict.fromkeys(pk for _, pk in ranked))[:limit]
    order = Case(*(When(pk=pk, then=place) for place, pk in enumerate(best)), default=limit)
    return Taxon.objects.filter(pk__in=best).order_by(order)


def _ranked(
    names: QuerySet, field: str, taxon: str, query: str
) -> list[tuple[tuple[float, ...], int]]:
    """Take the nearest names from the trigram index, and rank them by the keys mistyped."""
    nearest = names.order_by(TrigramWordDistance(query, field), Length(field))[:CANDIDATES]
    typed = _words(query)
    ranks = [(_rank(typed, _words(name)), pk) for name, pk in nearest.values_list(field, taxon)]
    return [(rank, pk) for rank, pk in ranks if rank[0] >= LEAST_LIKENESS]


def _rank(typed: list[str], words: list[str]) -> tuple[float, ...]:
    if not typed or not words:
        return (0,)
    word_by_word = fmean(max(_likeness(part, word) for word in words) for part in typed)
    start, whole = "".join(typed), "".join(words)
    run_together = max(_likeness(start, "".join(words[first:])) for first in range(len(words)))
    return max(word_by_word, run_together), whole.startswith(start), -len(whole)


def _likeness(typed: str, word: str) -> float:
    """Compare with the word's start, which may be a letter longer or shorter than was typed."""
    lengths = range(len(typed) - 1, len(typed) + 2)
    return max(OSA.normalized_similarity(typed, word[:length]) for length in lengths)


def _words(text: str) -> list[str]:
    bare = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"\w+", bare)
