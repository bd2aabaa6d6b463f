"""What each kind of block says, decided in full before a template prints it."""
