from tenants.models.choices import Classification, Role
from tenants.models.grants import ApiKey, Availability, Grant, Member
from tenants.models.links import Invitation, PasswordReset
from tenants.models.login_failure import LoginFailure
from tenants.models.logo import Logo
from tenants.models.organization import Organization, Site, TenantModel
from tenants.models.outage import Outage, ServiceKind
from tenants.models.provider_key import Provider, ProviderKey
from tenants.models.settings import AgentMode, RagBackend
from tenants.models.submission import Submission
from tenants.models.team import Membership, OpenInbox, Routing, Team
from tenants.models.user import User

__all__ = [
    "AgentMode",
    "ApiKey",
    "Availability",
    "Classification",
    "Grant",
    "Invitation",
    "LoginFailure",
    "Logo",
    "Member",
    "Membership",
    "OpenInbox",
    "Organization",
    "Outage",
    "PasswordReset",
    "Provider",
    "ProviderKey",
    "RagBackend",
    "Role",
    "Routing",
    "ServiceKind",
    "Site",
    "Submission",
    "Team",
    "TenantModel",
    "User",
]
