"""The words of a rating on a channel. `inbox/actions/ratings.py` asks for it and stores it."""
