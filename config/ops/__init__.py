"""Running an installation: the launcher, backups, the doctor, metrics and the demo."""
