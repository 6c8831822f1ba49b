"""Documents as people edit and read them: in the admin, the inbox and the help centre."""
