"""How long our commands take, and a training step of the paper's model."""
