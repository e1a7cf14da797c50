"""Claimed margins, and the search for small distributions that refute them."""
