"""Customers write while every process is killed, and the database then says what became of them."""
