"""What is kept of ended matches: packed logs, the export of records, and daily counts."""
