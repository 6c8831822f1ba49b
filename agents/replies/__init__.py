"""Answering a conversation that is due: claim it, run the model, commit the result."""
