"""What has changed for callers between two catalogs of one package."""
