"""Loopback stand-ins for outside services, written from their documentation.

They refuse what the real service is documented to refuse. They do not prove that it accepts the
rest.
"""
