from allauth.core.internal.ratelimit import truncate_ip
from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle


class PerMinute(UserRateThrottle):
    """Counts a member's requests by account, and a visitor's by address."""

    rate = "1/minute"

    def allow_request(self, request: Request, view: object) -> bool:
        is_member = request.user.is_authenticated
        self.num_requests = settings.API_MEMBER_RATE if is_member else settings.API_VISITOR_RATE
        return super().allow_request(request, view)

    def get_ident(self, request: Request) -> str:
        # One IPv6 customer has a whole network of addresses.
        return truncate_ip(super().get_ident(request))
