"""Topic attention over word vectors: the default model, in NumPy."""
