"""The exact methods, one a file. Each has `cost`, in rough seconds on one core, and `census`."""
