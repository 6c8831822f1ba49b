"""Test cases: conversations that the agent should go on answering well."""
