"""Limits, progress and stopping for long work, and the threads that it runs on."""

from keypeg.jobs.job import Job
from keypeg.jobs.limit import Limit

__all__ = ["Job", "Limit"]
