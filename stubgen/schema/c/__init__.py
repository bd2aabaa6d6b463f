"""The schema of a C header: its model and its JSON form."""
