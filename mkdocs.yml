site_name: Mental-health safety benchmarks
site_description: Benchmark results, each with its method, its uncertainty and who paid for it.
docs_dir: content

theme:
  name: material

plugins:
  - sitegen
