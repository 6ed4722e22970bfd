"""A model's folder, and the files that are kept beside the model."""
