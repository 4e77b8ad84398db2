import re

from django.conf import settings
from django.contrib.gis.db import models
from django.contrib.postgres.indexes import GistIndex
from django.core.validators import MinValueValidator
from django.db.models import Case, F, Func, Q, Value, When
from django.db.models.functions import Floor, Now
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from occurrences.models.import_run import ImportRun
from occurrences.models.taxon import Taxon

SITE_SOURCE = "site"
PUBLIC_CELLS_PER_DEGREE = 5
# Some sources name an observer by their e-mail address.
ADDRESS = r"\s*[^\s@,;|]{1,100}@[^\s@,;|]+"


class Status(models.TextChoices):
    UNVERIFIED = "unverified", _("Awaiting review")
    VERIFIED = "verified", _("Verified")
    REJECTED = "rejected", _("Not accepted")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class Finding(models.TextChoices):
    FOUND = "found", _("Found")
    NOT_FOUND = "not_found", _("Looked and found none")
    TREATED = "treated", _("Treated")
    ERADICATED = "eradicated", _("Eradicated")


class Prompt(models.TextChoices):
    """What led to the search."""

    OWN = "own", _("The observer's own choice")
    MAP = "map", _("A map's suggestion")


def public_cell_centre() -> Func:
    def centred(axis: str) -> Func:
        degrees = Func(F("point"), function=axis, output_field=models.FloatField())
        return (Floor(degrees * PUBLIC_CELLS_PER_DEGREE) + 0.5) / PUBLIC_CELLS_PER_DEGREE  # type: ignore[return-value]

    return Func(
        centred("ST_X"),
        centred("ST_Y"),
        Value(4326),
        function="ST_Point",
        output_field=models.PointField(),
    )


# An unidentified organism may turn out to be a sensitive one.
HIDDEN = Q(obscured=True) | Q(private=True) | Q(sensitive=True) | Q(taxon__isnull=True)
# The public point's place on a Z-order curve, on which each square of a map is one range of keys.
MAP_KEY = Func(
    F("hidden"),
    Func(F("public_point"), function="ST_X", output_field=models.FloatField()),
    Func(F("public_point"), function="ST_Y", output_field=models.FloatField()),
    function="map_key",
    output_field=models.BigIntegerField(),
)


class Observation(models.Model):
    """A report of a species. The name keeps it apart from an accuracy report."""

    taxon = models.ForeignKey(Taxon, models.PROTECT, null=True, blank=True, db_index=False)
    finding = models.CharField(max_length=10, choices=Finding, db_default=Finding.FOUND.value)
    wild = models.BooleanField(db_default=True)
    harm = models.BooleanField(db_default=False)
    voucher = models.BooleanField(db_default=False)
    prompt = models.CharField(max_length=10, choices=Prompt, db_default=Prompt.OWN.value)
    abundance = models.TextField(blank=True, db_default="")
    infested_area_m2 = models.FloatField(null=True, blank=True, validators=[MinValueValidator(0)])
    notes = models.TextField(blank=True, db_default="")
    first_day = models.DateField(null=True, blank=True)
    last_day = models.DateField(null=True, blank=True)

    point = models.PointField()
    accuracy_m = models.FloatField(null=True, blank=True, validators=[MinValueValidator(0)])
    locality = models.TextField(blank=True, db_default="")
    obscured = models.BooleanField(db_default=False, help_text="The source gave a false point.")
    private = models.BooleanField(db_default=False, help_text="Its observer hides the point.")
    sensitive = models.BooleanField(
        db_default=False, help_text="It is, or once was, identified as a sensitive taxon."
    )
    hidden = models.GeneratedField(
        expression=HIDDEN,
        output_field=models.BooleanField(),
        db_persist=True,
    )
    public_point = models.GeneratedField(
        expression=Case(When(HIDDEN, then=public_cell_centre()), default=F("point")),
        output_field=models.PointField(),
        db_persist=True,
    )

    observer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, db_index=False
    )
    observer_name = models.TextField(blank=True, db_default="", help_text="As the source gives it.")
    licence = models.TextField(blank=True, db_default="")
    created_at = models.DateTimeField(db_default=Now())

    source = models.CharField(max_length=20)
    source_id = models.TextField()
    source_taxon = models.TextField(blank=True, db_default="")
    source_status = models.TextField(blank=True, db_default="", help_text="In its own words.")
    source_digest = models.BigIntegerField(null=True, blank=True, help_text="Of the imported row.")
    # Import runs are never deleted, and a checked key would slow every import by a third.
    created_by_import = models.ForeignKey(
        ImportRun,
        models.DO_NOTHING,
        "+",
        null=True,
        blank=True,
        db_index=False,
        db_constraint=False,
    )
    changed_by_import = models.ForeignKey(
        ImportRun,
        models.DO_NOTHING,
        "+",
        null=True,
        blank=True,
        db_index=False,
        db_constraint=False,
    )

    revision = models.IntegerField(db_default=1)
    withdrawn = models.BooleanField(db_default=False)
    review_verdict = models.CharField(
        max_length=10, blank=True, db_default="", help_text="Of this revision's latest review."
    )
    source_verdict = models.CharField(max_length=10, blank=True, db_default="")
    vouched = models.BooleanField(db_default=False, help_text="By whoever imported it.")
    status = models.GeneratedField(
        expression=Case(
            When(withdrawn=True, then=Value(Status.WITHDRAWN.value)),
            When(~Q(review_verdict=""), then=F("review_verdict")),
            When(~Q(source_verdict=""), then=F("source_verdict")),
            When(vouched=True, then=Value(Status.VERIFIED.value)),
            default=Value(Status.UNVERIFIED.value),
        ),
        output_field=models.CharField(max_length=10),
        choices=Status,
        db_persist=True,
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "source_id"], name="one_per_source_record"),
            models.CheckConstraint(condition=Q(first_day__lte=F("last_day")), name="days_in_order"),
        ]
        indexes = [
            models.Index(fields=["taxon", "id"], name="observation_by_taxon"),
            models.Index(fields=["last_day", "first_day"], name="observation_by_date"),
            models.Index(F("status"), MAP_KEY, name="observation_on_map"),
            models.Index(F("taxon"), F("status"), MAP_KEY, name="observation_on_taxon_map"),
            GistIndex(
                fields=["public_point"], condition=Q(hidden=True), name="observation_by_cell"
            ),
            models.Index(
                fields=["observer", "id"],
                condition=Q(observer__isnull=False),
                name="observation_by_observer",
            ),
            models.Index(
                fields=["id"],
                condition=Q(status=Status.UNVERIFIED.value),
                name="observation_awaiting_review",
            ),
        ]

    def __str__(self) -> str:
        return f"report {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @property
    def credit(self) -> str:
        return str(self.observer) if self.observer else re.sub(ADDRESS, "", self.observer_name)
