"""Opening libraries, without letting one abort the process."""
