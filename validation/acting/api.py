from drf_spectacular.utils import extend_schema
from rest_framework import generics, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from occurrences.endpoints import STARTS_A_JOB, job_started
from validation.acting.alerts import alerts
from validation.acting.jobs import planning_start
from validation.acting.plans import plan_close, plans_with_progress, sites_with_progress
from validation.acting.serializers import (
    AlertSerializer,
    NewPlanSerializer,
    PlanSerializer,
    SiteProgressSerializer,
)


class PlanViewSet(viewsets.ReadOnlyModelViewSet):
    """Survey plans, and how many of their sites have been searched."""

    queryset = plans_with_progress()
    serializer_class = PlanSerializer
    filterset_fields = ["version", "version__area"]
    lookup_value_regex = r"\d+"

    @extend_schema(request=NewPlanSerializer, responses=STARTS_A_JOB)
    def create(self, request: Request) -> Response:
        """Start a job that chooses the sites."""
        return job_started(planning_start, NewPlanSerializer, request)

    @extend_schema(responses=SiteProgressSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def sites(self, request: Request, pk: str) -> Response:
        """Each site's place, kind and result."""
        sites = sites_with_progress(self.get_object())
        return Response(SiteProgressSerializer(sites, many=True).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def close(self, request: Request, pk: str) -> Response:
        """Stop showing the plan's sites to volunteers."""
        plan = self.get_object()
        plan_close(plan)
        return Response(PlanSerializer(plan).data)


class Alerts(generics.ListAPIView):
    """First reports in a region, reports outside suitable habitat, and changes of verdict."""

    queryset = alerts()
    serializer_class = AlertSerializer
    filterset_fields = ["kind", "area", "taxon"]
