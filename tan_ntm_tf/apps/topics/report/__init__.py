"""What people read of a model: the report's page and workbook, figures and tables."""
