"""The tables and charts that pages, pictures and PDFs share, each built from rows of the published tables."""
