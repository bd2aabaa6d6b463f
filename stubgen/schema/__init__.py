"""What a native library offers, as data: the model, its file forms and its readers."""
