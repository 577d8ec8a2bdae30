"""From a benchmark's tables to its findings, caveats and charts. These are values: there is no page layout here."""
