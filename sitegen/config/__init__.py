"""What a publisher writes: benchmark.yml, the registries and the site settings."""
