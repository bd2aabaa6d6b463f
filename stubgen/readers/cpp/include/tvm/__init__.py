"""A package only so that the header below it is installed."""
