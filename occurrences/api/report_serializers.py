from typing import Any

from rest_framework import serializers

from occurrences.models import Finding, Observation, Photo, Prompt, Status, Taxon
from occurrences.models.observation import PUBLIC_CELLS_PER_DEGREE
from occurrences.reporting import LONGEST_ABUNDANCE, LONGEST_NOTES, Licence

WITHHELD = {"accuracy_m": None, "notes": "", "abundance": "", "prompt": None}


class PhotoSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("photo")
    thumbnail_url = serializers.HyperlinkedIdentityField("photo_thumbnail")
    hidden = serializers.BooleanField()

    class Meta:
        model = Photo
        fields = ["id", "url", "thumbnail_url", "width", "height", "hidden"]
        read_only_fields = ["width", "height"]


class ReportSerializer(serializers.ModelSerializer):
    taxon_name = serializers.CharField(source="taxon.name", allow_null=True)
    status = serializers.ChoiceField(Status.choices)
    longitude = serializers.FloatField(source="shown_point.x")
    latitude = serializers.FloatField(source="shown_point.y")
    exact = serializers.BooleanField(help_text="If false, the point is the centre of a 0.2° cell.")
    prompt = serializers.ChoiceField(Prompt.choices, allow_null=True)
    observer = serializers.CharField(source="credit")
    photos = PhotoSerializer(source="shown_photos", many=True, read_only=True)

    class Meta:
        model = Observation
        fields = [
            *("id", "taxon", "taxon_name", "finding", "status", "revision", "first_day"),
            *("last_day", "longitude", "latitude", "exact", "accuracy_m", "abundance"),
            *("infested_area_m2", "wild", "harm", "prompt", "private", "notes", "photos"),
            *("observer", "licence", "source"),
        ]

    def to_representation(self, report: Any) -> dict[str, Any]:
        shown = super().to_representation(report)
        return shown if report.exact else shown | WITHHELD


class ReportFeatureSerializer(serializers.Serializer):
    type = serializers.CharField(default="Feature")
    id = serializers.IntegerField()
    geometry = serializers.SerializerMethodField(help_text="A point, or a hidden report's cell.")
    properties = ReportSerializer(source="*")

    def get_geometry(self, report: Any) -> dict[str, Any]:
        x, y = report.shown_point.coords
        if report.exact:
            return {"type": "Point", "coordinates": [x, y]}
        half = 0.5 / PUBLIC_CELLS_PER_DEGREE
        corners = [(-half, -half), (half, -half), (half, half), (-half, half), (-half, -half)]
        ring = [[round(x + east, 6), round(y + north, 6)] for east, north in corners]
        return {"type": "Polygon", "coordinates": [ring]}


class ReportCollectionSerializer(serializers.Serializer):
    type = serializers.CharField(default="FeatureCollection")
    next = serializers.URLField(allow_null=True)
    features = ReportFeatureSerializer(many=True)


class SightingSerializer(serializers.Serializer):
    taxon = serializers.PrimaryKeyRelatedField(
        queryset=Taxon.with_merged.all(), allow_null=True, help_text="Null means not sure."
    )
    longitude = serializers.FloatField()
    latitude = serializers.FloatField()
    day = serializers.DateField()
    finding = serializers.ChoiceField(Finding.choices, required=False)
    accuracy_m = serializers.FloatField(required=False, allow_null=True)
    notes = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTES)
    abundance = serializers.CharField(
        required=False, allow_blank=True, max_length=LONGEST_ABUNDANCE
    )
    infested_area_m2 = serializers.FloatField(required=False, allow_null=True)
    wild = serializers.BooleanField(default=True)
    harm = serializers.BooleanField(default=False)
    private = serializers.BooleanField(default=False, help_text="Show others only a 0.2° cell.")
    licence = serializers.ChoiceField(Licence.choices, required=False)
    photos = serializers.ListField(
        child=serializers.FileField(),
        required=False,
        help_text="JPEG, PNG, WebP or HEIC files to add. Their metadata is dropped unused.",
    )


class NewReportSerializer(SightingSerializer):
    key = serializers.UUIDField(required=False, help_text="Sending a key again stores nothing new.")
    prompt = serializers.ChoiceField(Prompt.choices, required=False)
    account = serializers.IntegerField(
        required=False, help_text="Refuse the report unless the sender's account has this id."
    )


class ReportEditSerializer(SightingSerializer):
    revision = serializers.IntegerField(
        required=False, help_text="Refuse the edit unless the report is still at this revision."
    )
    remove_photos = serializers.ListField(child=serializers.IntegerField(), required=False)
