"""People's codes, what the model learns from them, and the shares that they correct."""
