"""What words and texts mean, by vectors from outside the corpus."""
