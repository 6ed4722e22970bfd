"""The experiments behind the scripts in this folder, and the rendering of their records."""
