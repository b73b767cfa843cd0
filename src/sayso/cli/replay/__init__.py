"""The commands that judge calls without running them."""
