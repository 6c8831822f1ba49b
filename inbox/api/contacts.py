"""A contact, as the API and webhooks show it."""

from rest_framework import serializers

from inbox.models import Channel, Contact


class ContactSerializer(serializers.ModelSerializer[Contact]):
    external_id = serializers.SerializerMethodField()
    attributes = serializers.DictField(help_text="Flat: texts, numbers, true and false.")

    class Meta:
        model = Contact
        fields = ["id", "external_id", "name", "phone", "email", "attributes"]

    def get_external_id(self, contact: Contact) -> str:
        """A program's own id for them, or else their oldest, which no import changes."""
        known = sorted(contact.identities.all(), key=lambda id: (id.channel != Channel.API, id.pk))
        return known[0].external_id if known else ""
