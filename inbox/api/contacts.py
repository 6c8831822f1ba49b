"""A contact, as the API and webhooks show it."""

from typing import Any

from rest_framework import serializers

from inbox.contacts import attributes
from inbox.contacts.verification import is_verified, main_identity
from inbox.models import Contact
from tenants.errors import Refused


class AttributesField(serializers.DictField):
    def __init__(self, **options: Any) -> None:
        about = "Flat: texts, numbers, true and false. Null removes one, and those left out stay."
        super().__init__(**{"help_text": about, **options})

    def to_internal_value(self, data: Any) -> Any:
        try:
            return attributes.checked(super().to_internal_value(data))
        except Refused as refusal:
            raise serializers.ValidationError(refusal.message, refusal.code) from None


class ContactSerializer(serializers.ModelSerializer[Contact]):
    external_id = serializers.SerializerMethodField()
    attributes = serializers.DictField(help_text="Flat: texts, numbers, true and false.")
    verified = serializers.SerializerMethodField(
        help_text="A program, a channel, a mail server or a signature vouched for who they are."
    )

    class Meta:
        model = Contact
        fields = ["id", "external_id", "name", "phone", "email", "attributes", "verified"]

    def get_external_id(self, contact: Contact) -> str:
        """A program's own id for them, or else their oldest, which no import changes."""
        identity = main_identity(contact)
        return identity.external_id if identity else ""

    def get_verified(self, contact: Contact) -> bool:
        return is_verified(contact)
