"""Contracts: what a function does with its tensors, and what they have to look like."""
