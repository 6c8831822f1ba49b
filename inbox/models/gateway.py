from uuid import uuid4

from django.db import models

from inbox.models.channel import ChannelAccount
from inbox.models.contact import Contact
from tenants.models import TenantModel


class GatewayContact(TenantModel):
    """A contact as one inbox of a gateway knows them. A gateway reads nothing else of a person."""

    account = models.ForeignKey(ChannelAccount, models.CASCADE, related_name="+", db_index=False)
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="gateway_contacts")
    source_id = models.UUIDField(default=uuid4, unique=True)  # a secret of the public routes
    # As the gateway last gave them. It addresses replies by these.
    name = models.CharField(max_length=200, blank=True)
    identifier = models.CharField(max_length=255, blank=True)
    phone_number = models.CharField(max_length=50, blank=True)
    custom_attributes = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint("account", "contact", name="one_contact_per_inbox")]


class GatewayAlias(TenantModel):
    """One of the ids by which an inbox has known a contact, such as a number or a `@lid`."""

    account = models.ForeignKey(ChannelAccount, models.CASCADE, related_name="+", db_index=False)
    known = models.ForeignKey(GatewayContact, models.CASCADE, related_name="aliases")
    value = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint("account", "value", name="one_contact_per_alias")]


class AttributeDefinition(TenantModel):
    """WAHA declares its custom attributes before it starts, and expects to read them back."""

    key = models.CharField(max_length=100)
    model = models.PositiveSmallIntegerField()  # 0 for a conversation's, 1 for a contact's
    description = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint("organization", "model", "key", name="one_definition_per_key")
        ]
