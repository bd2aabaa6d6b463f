"""What values look like on both sides of the ABI. Both engines work from these descriptions."""
