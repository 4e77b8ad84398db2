"""Filters on `observations_for`, shared by lists, maps, exports and the API."""

from django_filters import rest_framework as filters

from occurrences.models import Observation, Status


class ReportFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Status.choices)

    class Meta:
        model = Observation
        fields = ["taxon"]
