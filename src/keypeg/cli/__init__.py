"""The `keypeg` command: read arguments, call the library, show the result."""

from keypeg.cli.app import main

__all__ = ["main"]
