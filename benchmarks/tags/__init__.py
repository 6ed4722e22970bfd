"""The default tagger, beside Annif and a linear classifier."""
