"""From records to tables, figures and docs. The tables need the standard library alone."""
