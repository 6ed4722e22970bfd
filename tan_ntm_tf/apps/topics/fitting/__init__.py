"""From documents to a fitted model."""
