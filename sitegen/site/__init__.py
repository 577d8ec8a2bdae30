"""From a publication's folder to a site folder. Only this stage knows mkdocs."""
