"""A fitted topic model: its settings, its topics, and applying it to texts."""
