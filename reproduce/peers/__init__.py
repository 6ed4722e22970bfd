"""`tan-plus` against the tools that people use today. They run in an environment of their own."""
