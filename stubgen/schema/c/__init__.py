"""The schema of a C header: its model, its JSON form and its reader."""
