from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("agents", "0009_daily_work")]

    operations = [migrations.RunSQL("DROP FUNCTION balcao_overdue_replies")]
