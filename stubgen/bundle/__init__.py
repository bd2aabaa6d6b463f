"""The copy of the run time that a package with ``bundle = true`` carries."""
