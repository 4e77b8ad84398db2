from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from fieldfare.errors import InputError
from occurrences.models import Observation, Region, Taxon
from occurrences.models.flag import FlagKind
from occurrences.models.review import ReviewPolicy
from occurrences.reviewing.decisions import DECISIONS, LONGEST_COMMENT, Seen
from occurrences.reviewing.queue import Position, review_queue
from occurrences.taxa import taxon_named

LONGEST_TAXON_LIST = 100_000


def _taxon_named(name: str) -> Taxon:
    try:
        return taxon_named(name)
    except InputError as error:
        raise forms.ValidationError(str(error)) from error


def _two_numbers(text: str) -> tuple[int, int]:
    try:
        first, second = map(int, text.split("_"))
    except ValueError as error:
        raise forms.ValidationError(_("This is not a place in the queue.")) from error
    return first, second


class QueueForm(forms.Form):
    """Narrows an expert's queue, on the page and in the API."""

    taxon = forms.CharField(label=_("Species"), required=False, max_length=200)
    flag = forms.ChoiceField(
        label=_("Flag"), required=False, choices=[("", _("Any")), *FlagKind.choices]
    )
    on_hold = forms.BooleanField(required=False, widget=forms.HiddenInput)
    after = forms.CharField(required=False, max_length=30)

    def clean_taxon(self) -> Taxon | None:
        name = self.cleaned_data["taxon"]
        return _taxon_named(name) if name else None

    def clean_after(self) -> Position | None:
        text = self.cleaned_data["after"]
        return Position(*_two_numbers(text)) if text else None

    def queue(self, expert: User) -> QuerySet[Observation]:
        if not self.is_valid():
            return Observation.objects.none()
        queue = review_queue(expert, on_hold=self.cleaned_data["on_hold"])
        if taxon := self.cleaned_data["taxon"]:
            queue = queue.filter(taxon=taxon)
        if flag := self.cleaned_data["flag"]:
            queue = queue.filter(screening__findings__has_key=flag)
        return queue.select_related("screening").prefetch_related("taxon", "observer")


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=DECISIONS)
    comment = forms.CharField(required=False, max_length=LONGEST_COMMENT)
    taxon = forms.ModelChoiceField(Taxon.objects.all(), required=False)


class ReviewForm(DecisionForm):
    revision = forms.IntegerField()
    replaces = forms.IntegerField(required=False)


class BulkReviewForm(DecisionForm):
    seen = forms.Field(
        widget=forms.MultipleHiddenInput, error_messages={"required": _("Tick some reports first.")}
    )

    def clean_seen(self) -> list[Seen]:
        return [Seen(*_two_numbers(text)) for text in self.cleaned_data["seen"]]


class CommentForm(forms.Form):
    text = forms.CharField(
        max_length=LONGEST_COMMENT, error_messages={"required": _("Write your comment first.")}
    )


class PolicyForm(forms.ModelForm):
    class Meta:
        model = ReviewPolicy
        fields = ["two_must_agree"]


class RegionsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, region: Any) -> str:
        return f"{region.name} ({region.area_name})"


def _groups() -> list[tuple[str, str]]:
    taxa = Taxon.objects.exclude(group="").order_by("group")
    return list(taxa.values_list("group", "group").distinct())


class ScopeForm(forms.Form):
    groups = forms.MultipleChoiceField(
        label=_("Groups"), required=False, choices=_groups, widget=forms.CheckboxSelectMultiple
    )
    taxa = forms.CharField(
        label=_("Species"),
        required=False,
        max_length=LONGEST_TAXON_LIST,
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text=_("One name on each line. With no groups or species, the expert covers all."),
    )
    regions = RegionsField(
        Region.objects.defer("boundary").annotate(area_name=F("area__name")),
        label=_("Regions"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With none ticked, the expert covers everywhere."),
    )

    def clean_taxa(self) -> list[Taxon]:
        names = filter(str.strip, self.cleaned_data["taxa"].splitlines())
        return [_taxon_named(name) for name in dict.fromkeys(names)]
