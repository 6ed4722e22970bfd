"""The default tagger, which ranks the tags that it was given by the evidence for each."""
