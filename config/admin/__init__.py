"""The parts of the admin that span the apps. Settings import this, so it stays empty."""
