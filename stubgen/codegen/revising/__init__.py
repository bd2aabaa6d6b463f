"""Telling which blocks are stale, and formatting their new text with black."""
