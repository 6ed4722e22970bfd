"""Merging, dropping, splitting and naming topics, and their tree of themes."""
