"""The HTML report: one file, with its styles, script and drawings inside."""
