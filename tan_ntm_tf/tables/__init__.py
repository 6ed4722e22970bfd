"""Users' files: rows in, and the same rows with their topics out. Nothing here knows a model."""
