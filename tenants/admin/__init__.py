from tenants.admin.events import EventAdmin
from tenants.admin.invitations import InvitationAdmin
from tenants.admin.keys import KeyAdmin
from tenants.admin.members import MemberAdmin
from tenants.admin.settings import SettingsAdmin, SettingsForm
from tenants.admin.sites import SiteAdmin, SiteForm

__all__ = [
    "EventAdmin",
    "InvitationAdmin",
    "KeyAdmin",
    "MemberAdmin",
    "SettingsAdmin",
    "SettingsForm",
    "SiteAdmin",
    "SiteForm",
]
