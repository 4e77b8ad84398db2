from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Notice, Role, Token, User
from accounts.payloads import validated
from accounts.people import PeopleFilter, people
from accounts.permissions import IsVolunteer
from accounts.services import account_close, password_link, user_change, user_delete, user_invite


class AccountSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        read_only_fields = ["id", "email", "role", "joined_at", "agreed_at"]
        fields = [*read_only_fields, "name", "mail_notices"]

    def update(self, instance: User, validated_data: dict[str, Any]) -> User:
        # Saving the whole row could undo a suspension made in the meantime.
        User.objects.filter(pk=instance.pk).update(**validated_data)
        instance.refresh_from_db()
        return instance


class AccountView(generics.RetrieveUpdateAPIView):
    """Your own account."""

    permission_classes = [IsVolunteer]
    serializer_class = AccountSerializer
    http_method_names = ["get", "patch", "head", "options"]

    def get_object(self) -> User:
        return self.request.user


class PasswordSerializer(serializers.Serializer):
    password = serializers.CharField(trim_whitespace=False)


class AccountCloseView(generics.GenericAPIView):
    """Delete your account. Your reports stay, without your name."""

    permission_classes = [IsVolunteer]

    @extend_schema(request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        account_close(request.user, **validated(PasswordSerializer, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)


class OwnRows(mixins.ListModelMixin, viewsets.GenericViewSet):
    permission_classes = [IsVolunteer]
    lookup_value_regex = r"\d+"

    def get_queryset(self) -> QuerySet:
        return super().get_queryset().filter(user=self.request.user.pk)


class NoticeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Notice
        read_only_fields = ["id", "text", "url", "created_at"]
        fields = [*read_only_fields, "read"]


class NoticeViewSet(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, OwnRows):
    """Your notices. Set `read` to mark one."""

    queryset = Notice.objects.all()
    serializer_class = NoticeSerializer
    filterset_fields = ["read"]
    http_method_names = AccountView.http_method_names


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = Token
        fields = ["id", "name", "created_at", "last_used_on"]


class TokenViewSet(mixins.DestroyModelMixin, OwnRows):
    """Your tokens. They are made in the browser alone, so that a stolen one cannot breed."""

    queryset = Token.objects.all()
    serializer_class = TokenSerializer


class PersonSerializer(serializers.ModelSerializer):
    confirmed = serializers.BooleanField(help_text="Whether the address is known to be theirs.")
    suspended = serializers.SerializerMethodField()

    class Meta:
        model = User
        fields = ["id", "email", "name", "role", "confirmed", "suspended", "joined_at", "agreed_at"]

    def get_suspended(self, person: User) -> bool:
        return not person.is_active


class InvitationSerializer(serializers.Serializer):
    email = serializers.EmailField(max_length=254)
    role = serializers.ChoiceField(Role.choices)


class StandingSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices, required=False)
    suspended = serializers.BooleanField(required=False, allow_null=True)


class PersonWithLinkSerializer(serializers.Serializer):
    person = PersonSerializer()
    link = serializers.CharField(help_text="Sets their password, once. Empty if none is needed.")
    mailed = serializers.BooleanField(help_text="If not, pass the link on yourself.")


class PersonViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """The site's people, for managers."""

    queryset = people()
    serializer_class = PersonSerializer
    filterset_class = PeopleFilter

    def _reply(self, person: User, link: str, mailed: bool = False, **more: Any) -> Response:
        reply = {"person": people().get(pk=person.pk), "link": link, "mailed": mailed}
        return Response(PersonWithLinkSerializer(reply).data, **more)

    @extend_schema(request=InvitationSerializer, responses={201: PersonWithLinkSerializer})
    def create(self, request: Request) -> Response:
        """Invite someone."""
        sent = user_invite(**validated(InvitationSerializer, request.data), inviter=request.user)
        return self._reply(sent.person, sent.link, sent.mailed, status=status.HTTP_201_CREATED)

    @extend_schema(request=StandingSerializer, responses=PersonWithLinkSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Set a role, or suspend. Promoting an unconfirmed address voids its password."""
        person = self.get_object()
        link = user_change(person, **validated(StandingSerializer, request.data))
        return self._reply(person, link)

    @extend_schema(request=None, responses=PersonWithLinkSerializer)
    @action(detail=True, methods=["post"], url_path="password-link")
    def link(self, request: Request, pk: str) -> Response:
        """Make a link that sets the person's password."""
        person = self.get_object()
        return self._reply(person, password_link(person))

    def perform_destroy(self, instance: User) -> None:
        user_delete(instance)
