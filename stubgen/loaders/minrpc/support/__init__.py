"""Holds arena.h, which the server includes and the apache-tvm wheel lacks."""
