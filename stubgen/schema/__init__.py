"""What a native library offers, as data: the model, its files, overlays and the catalog."""
