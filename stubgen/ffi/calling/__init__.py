"""Pickles made by the first release name these modules, so they stay importable."""
