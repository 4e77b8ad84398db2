from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.payloads import validated
from models_app.models.terms import Terms
from occurrences.models import StudyArea, Taxon
from validation.api import BY_ID
from validation.terms.services import VALUES, terms_of, terms_set


class TermsSerializer(serializers.ModelSerializer):
    taxon = serializers.PrimaryKeyRelatedField(
        queryset=Taxon.objects.all(), default=None, allow_null=True, help_text="Null: the area."
    )

    class Meta:
        model = Terms
        fields = ["taxon", *VALUES]


class AreaTerms(APIView):
    @extend_schema(responses=TermsSerializer(many=True), parameters=BY_ID)
    def get(self, request: Request, pk: int) -> Response:
        """The terms that are set for an area and its taxa. A null value is inherited."""
        area = get_object_or_404(StudyArea, pk=pk)
        return Response(TermsSerializer(terms_of(area), many=True).data)

    @extend_schema(request=TermsSerializer, responses=TermsSerializer(many=True), parameters=BY_ID)
    def post(self, request: Request, pk: int) -> Response:
        """Change the values that are given, for the area or one taxon. Null inherits again."""
        given = validated(TermsSerializer, request.data)
        terms_set(area=get_object_or_404(StudyArea, pk=pk), **given)
        return self.get(request, pk)
