"""What an admin copies from Meta's dashboard, for the API and the admin alike."""

import re

from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

SECRETS = ("access_token", "app_secret", "verify_token")

# One goes into a URL's path and the other into a header.
validate_id = RegexValidator(
    r"\A[\w-]+\Z", _("Copy the id alone, not the phone number."), flags=re.ASCII
)
validate_token = RegexValidator(r"\A[!-~]+\Z", _("Copy it whole, with no spaces or line breaks."))
