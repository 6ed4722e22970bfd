"""From users' raw strings to a `Corpus`: tokens, then a table of word forms and phrases."""
