"""Uses an earlier release as a user would, upgrades it with pip, and checks that everything goes on where it stopped.

Each scenario is a generator. What comes before its `yield` runs on the earlier release, and the rest on this checkout.
"""
