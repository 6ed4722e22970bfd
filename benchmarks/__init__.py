"""Our tool against other tools, in quality and in speed. It runs on the engine of `reproduce`."""
