from rest_framework import permissions, serializers, viewsets

from occurrences.models import Taxon


class TaxonSerializer(serializers.ModelSerializer):
    class Meta:
        model = Taxon
        fields = ["id", "name", "common_name", "group"]


class TaxonViewSet(viewsets.ReadOnlyModelViewSet):
    """The taxa that can be reported."""

    permission_classes = [permissions.AllowAny]
    queryset = Taxon.objects.all()
    serializer_class = TaxonSerializer
