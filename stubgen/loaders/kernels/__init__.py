"""What `DsoModule` is made of."""
