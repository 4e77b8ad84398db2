"""Plans, sites and alerts as the API and the commands give them."""

from rest_framework import serializers

from fieldfare.surveys.design import Design
from models_app.models import Layer, ModelVersion
from validation.models.alerts import Alert
from validation.models.surveys import Plan


class NewPlanSerializer(serializers.Serializer):
    version = serializers.PrimaryKeyRelatedField(
        queryset=ModelVersion.objects.filter(state="current", kind="suitability")
    )
    sites = serializers.IntegerField(default=Design.sites)
    random_share = serializers.FloatField(default=Design.random_share)
    seed = serializers.IntegerField(default=Design.seed)
    access = serializers.PrimaryKeyRelatedField(
        queryset=Layer.objects.filter(in_use=True), default=None, allow_null=True
    )
    limit = serializers.FloatField(default=None, allow_null=True, help_text="On the access layer.")
    at_least = serializers.BooleanField(default=False, help_text="The limit is a minimum.")

    def validate(self, given: dict) -> dict:
        if given["access"] and given["access"].area_id != given["version"].area_id:
            raise serializers.ValidationError({"access": "This layer is of another study area."})
        return given


class PlanSerializer(serializers.ModelSerializer):
    taxon = serializers.CharField(source="version.taxon.name")
    sites = serializers.IntegerField(source="total")
    random = serializers.IntegerField(source="at_random")
    searched = serializers.IntegerField()
    found = serializers.IntegerField()

    class Meta:
        model = Plan
        fields = [
            *("id", "taxon", "version", "opened_on", "closed_on", "radius_m", "design", "access"),
            *("sites", "random", "searched", "found"),
        ]


class SiteSerializer(serializers.Serializer):
    name = serializers.CharField(source="__str__")
    longitude = serializers.FloatField(source="point.x")
    latitude = serializers.FloatField(source="point.y")


class SiteProgressSerializer(SiteSerializer):
    random = serializers.BooleanField()
    searched = serializers.BooleanField()
    found = serializers.BooleanField()


class AlertSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(help_text="first_in_region, outside_habitat or verdict")
    text = serializers.CharField(source="__str__")
    report = serializers.IntegerField(source="observation_id", allow_null=True)

    class Meta:
        model = Alert
        fields = [
            "id",
            "kind",
            "text",
            "area",
            "taxon",
            "region",
            "report",
            "version",
            "created_at",
        ]
