"""An include folder from which the server's "../../support/arena.h" leads to ours."""
