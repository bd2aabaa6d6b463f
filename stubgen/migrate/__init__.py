"""Moving a package from upstream's generator and run time to ours."""
