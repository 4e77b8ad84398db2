from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.api.reviews import ReviewViewSet
from occurrences.views import review

api = SimpleRouter()
api.register("api/reviews", ReviewViewSet, "api-review")

urlpatterns = [
    path("review/", review.queue, name="review_queue"),
    path("review/<int:pk>/", review.review, name="review"),
    *api.urls,
]
