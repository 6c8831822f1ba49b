"""Mail through a real Dovecot and SMTP server, while they and Balcão's workers are killed."""
