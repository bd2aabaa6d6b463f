"""Finding and opening libraries, without letting one abort the process."""
