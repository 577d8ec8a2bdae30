"""From findings and charts to HTML, pictures, PDFs, CSV and LaTeX. No module here reads what another one wrote."""
