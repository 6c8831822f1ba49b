from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.utils.translation import gettext_lazy as _


class TenantsConfig(AppConfig):
    name = "tenants"
    verbose_name = _("Organization")
    default = True

    def ready(self) -> None:
        from tenants.accounts import factors  # noqa: F401 (it listens to changes of settings)


class TenantAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "tenants.admin_site.TenantAdminSite"
