site_name: Mental-health safety benchmarks
site_description: How AI systems respond to people in distress, with each benchmark's method, uncertainty and sponsors.
docs_dir: content

theme:
  name: material

plugins:
  - sitegen
