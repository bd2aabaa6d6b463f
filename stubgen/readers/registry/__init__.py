"""Reading the live registry, in a child process."""
