from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.api.review_managing import BacklogView, PolicyView, ScopeView
from occurrences.api.review_queue import QueueViewSet
from occurrences.api.reviews import CommentViewSet, ReviewViewSet
from occurrences.views import review, review_managing

api = SimpleRouter()
api.register("api/reviews", ReviewViewSet, "api-review")
api.register("api/comments", CommentViewSet, "api-comment")
api.register("api/queue", QueueViewSet, "api-queue")

urlpatterns = [
    path("review/", review.queue, name="review_queue"),
    path("review/<int:pk>/", review.review, name="review"),
    path("review/undo/", review.undo, name="review_undo"),
    path("reports/<int:pk>/comments/", review.comment, name="report_comment"),
    path("manage/backlog/", review_managing.backlog, name="review_backlog"),
    path("manage/people/<int:pk>/scope/", review_managing.scope, name="expert_scope"),
    path("api/backlog/", BacklogView.as_view(), name="api-backlog"),
    path("api/review-policy/", PolicyView.as_view(), name="api-review-policy"),
    path("api/people/<int:pk>/scope/", ScopeView.as_view(), name="api-scope"),
    *api.urls,
]
