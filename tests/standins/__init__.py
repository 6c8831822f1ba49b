"""Loopback stand-ins for external services, written from their documentation.

They refuse what the real service is documented to refuse. They do not prove that it accepts the
rest.
"""
