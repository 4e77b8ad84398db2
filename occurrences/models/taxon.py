from collections.abc import Iterable

from django.contrib.postgres.indexes import GistIndex
from django.db import models
from django.db.models import Func, Q, Value
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from fieldfare.names import name_key, parent_name

EPITHET = Func("key", Value(" "), Value(2), function="split_part", output_field=models.TextField())


def _trigram_index(field: str, name: str) -> GistIndex:
    return GistIndex(fields=[field], name=name, opclasses=["gist_trgm_ops(siglen=128)"])


class StandingTaxa(models.Manager["Taxon"]):
    def get_queryset(self) -> models.QuerySet[Taxon]:
        return super().get_queryset().filter(merged_into__isnull=True)

    def covering(self, taxon_ids: Iterable[int]) -> set[int]:
        """Return these taxa and each whose `covered_ids` holds one of them."""
        ids = set(taxon_ids)
        species = self.filter(key__in=self.filter(pk__in=ids).values("species_key"))
        ids.update(species.values_list("pk", flat=True))
        ids.update(self.filter(members__in=ids).values_list("pk", flat=True))
        ids.update(Taxon.with_merged.filter(merged_into__in=ids).values_list("pk", flat=True))
        return ids


class Taxon(models.Model):
    name = models.TextField(_("scientific name"))
    key = models.TextField(unique=True, help_text="The same for every spelling of the name.")
    species_key = models.TextField(
        blank=True, db_default="", default="", db_index=True, help_text="Of a name below species."
    )
    common_name = models.TextField(_("common name"), blank=True)
    group = models.TextField(
        _("group"),
        blank=True,
        help_text=_("Taxa that the same people look for. They give each other's background."),
    )
    notes = models.TextField(_("identification notes"), blank=True)
    sensitive = models.BooleanField(_("sensitive"), default=False)
    inherits_sensitivity = models.BooleanField(
        default=False, help_text="It is sensitive only because a related taxon is."
    )
    invasive = models.BooleanField(_("invasive"), default=False)
    provisional = models.BooleanField(default=False, help_text="No checklist settles its name.")
    keep_name = models.BooleanField(_("keep this name whatever a checklist says"), default=False)
    members = models.ManyToManyField(
        "self", symmetrical=False, related_name="modelling_groups", blank=True
    )
    whole_genus = models.BooleanField(default=False, help_text="New species join its members.")
    # A merged taxon stays, because reviews and model versions that name it cannot change.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")

    objects = StandingTaxa()
    with_merged = models.Manager()  # noqa: DJ012

    class Meta:
        ordering = ["name"]
        indexes = [
            _trigram_index("key", "taxon_name_trigrams"),
            _trigram_index("common_name", "taxon_common_name_trigrams"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        return f"{self.common_name} ({self.name})" if self.common_name else self.name

    def set_name(self, name: str) -> None:
        self.name, self.key = name, name_key(name)
        self.species_key = name_key(parent_name(name) or "")

    def covered_ids(self) -> list[int]:
        """Return the taxa whose reports count as its own: itself, members and their subspecies."""
        if self.merged_into:
            return self.merged_into.covered_ids()
        keys = dict(self.members.values_list("pk", "key")) | {self.pk: self.key}
        below = Q(species_key__in=keys.values()) & ~Q(species_key="")
        return sorted({*keys, *Taxon.objects.filter(below).values_list("pk", flat=True)})


class Synonym(models.Model):
    """Another name that means a taxon on this site."""

    taxon = models.ForeignKey(Taxon, models.CASCADE, related_name="synonyms")
    name = models.TextField()
    key = models.TextField(unique=True)

    class Meta:
        ordering = ["name"]
        indexes = [_trigram_index("key", "synonym_trigrams")]

    def __str__(self) -> str:
        return self.name


class TaxonPhoto(models.Model):
    """A public picture that helps to identify a taxon. Its files hold no metadata."""

    taxon = models.ForeignKey(Taxon, models.CASCADE, related_name="photos")
    image = models.FileField()
    thumbnail = models.FileField()
    credit = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"photo of {self.taxon}"

    @property
    def url(self) -> str:
        return reverse("taxon_photo", args=[self.pk])

    @property
    def thumbnail_url(self) -> str:
        return reverse("taxon_thumbnail", args=[self.pk])


class Checklist(models.Model):
    """A loaded file of names. Where two hold a name, the later one decides."""

    file_name = models.TextField(unique=True)
    size = models.IntegerField()
    rolls_up = models.BooleanField(help_text="Its subspecies and varieties count as their species.")
    loaded_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.file_name


class ChecklistName(models.Model):
    """A row of a checklist. It becomes a taxon only when something uses it."""

    # Over a million rows are written at once, and a checked key would double the time.
    checklist = models.ForeignKey(
        Checklist, models.CASCADE, related_name="+", db_constraint=False, db_index=False
    )
    key = models.TextField(db_collation="C")
    name = models.TextField()
    authors = models.TextField(blank=True)
    common_name = models.TextField(blank=True)
    accepted = models.TextField(blank=True, help_text="Empty if the checklist does not place it.")
    doubtful = models.BooleanField(help_text="It has only been used in error for that name.")

    class Meta:
        indexes = [
            models.Index(fields=["key"], name="checklist_name_by_key"),
            models.Index(EPITHET, name="checklist_name_by_epithet"),
        ]

    def __str__(self) -> str:
        return self.name
