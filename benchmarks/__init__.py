"""Keypeg's benchmark. Run it with `make bench`."""
