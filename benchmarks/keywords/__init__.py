"""`tan-ntm keywords find`: its weights, and its scores beside those of YAKE and KeyBERT."""
