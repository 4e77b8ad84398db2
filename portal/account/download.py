"""A person's own data as a zip file, sent as it is made so that no size is too large."""

import json
from collections.abc import Iterator
from io import RawIOBase
from typing import Any
from zipfile import ZipFile

from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder

from accounts.api import AccountSerializer, NoticeSerializer, TokenSerializer
from accounts.models import User
from occurrences.models import Observation, Photo, Review
from occurrences.models.review import Comment
from occurrences.visibility import observations_for

REPORT_FIELDS = (
    *("id", "finding", "status", "first_day", "last_day", "accuracy_m", "locality", "private"),
    *("abundance", "infested_area_m2", "wild", "harm", "prompt", "notes", "licence", "created_at"),
)
REVIEW_FIELDS = ("decision", "comment", "created_at")


class _Outlet(RawIOBase):
    """Holds what the zip writer has written until it is taken."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, chunk: Any) -> int:
        self.chunks.append(bytes(chunk))
        return len(chunk)

    def take(self) -> bytes:
        chunks, self.chunks = self.chunks, []
        return b"".join(chunks)


def archive(user: User) -> Iterator[bytes]:
    outlet = _Outlet()
    with ZipFile(outlet, "w") as zipped:
        for name, content in _files(user):
            zipped.writestr(name, content)
            yield outlet.take()
    yield outlet.take()


def _files(user: User) -> Iterator[tuple[str, str | bytes]]:
    reports = observations_for(user).filter(observer=user).order_by("pk")
    reports = reports.select_related("taxon").prefetch_related("photos", "reviews")
    features = [_feature(report) for report in reports.iterator(chunk_size=2000)]
    reviews = Review.objects.filter(reviewer=user).values("observation", *REVIEW_FIELDS)
    comments = Comment.objects.filter(author=user).values("observation", "text", "created_at")
    properties = [
        {"type": "Feature", "geometry": json.loads(shape.json), "properties": {"name": name}}
        for name, shape in user.properties.values_list("name", "boundary")
    ]
    documents = {
        "account.json": AccountSerializer(user).data,
        "reports.geojson": {"type": "FeatureCollection", "features": features},
        "reviews.json": list(reviews),
        "comments.json": list(comments),
        "properties.geojson": {"type": "FeatureCollection", "features": properties},
        "notices.json": NoticeSerializer(user.notices.all(), many=True).data,
        "tokens.json": TokenSerializer(user.tokens.all(), many=True).data,
    }
    for name, document in documents.items():
        yield name, json.dumps(document, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
    for photo in Photo.objects.filter(observation__observer=user):
        with default_storage.open(photo.image_name) as image:
            yield _photo_name(photo), image.read()


def _photo_name(photo: Photo) -> str:
    return f"photos/{photo.observation_id}-{photo.pk}.jpg"


def _feature(report: Observation) -> dict[str, Any]:
    return {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": report.point.coords},
        "properties": {
            "taxon": report.taxon.name if report.taxon else None,
            **_values(report, REPORT_FIELDS),
            "photos": [_photo_name(photo) for photo in report.photos.all()],
            "reviews": [_values(review, REVIEW_FIELDS) for review in report.reviews.all()],
        },
    }


def _values(row: object, fields: tuple[str, ...]) -> dict[str, Any]:
    return {field: getattr(row, field) for field in fields}
