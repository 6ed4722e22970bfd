"""The default model, `tan-plus`: beside today's tools, and part by part."""
