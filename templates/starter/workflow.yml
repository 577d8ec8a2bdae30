# Checks each pull request, and deploys main. In the repository's settings, set the source of Pages to GitHub Actions.
name: Site

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: site-${{ github.ref }}

env:
  # sitegen's git URL or wheel. Never a bare name: on the package index, that is somebody else's.
  SITEGEN_SOURCE: ${{ vars.SITEGEN_SOURCE || '%SOURCE%' }}

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          lfs: true
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install sitegen
        run: |
          case "$SITEGEN_SOURCE" in
            git+*://* | *.whl) python -I -m pip install -- "$SITEGEN_SOURCE" ;;
            *) echo "::error::Set the repository variable SITEGEN_SOURCE to sitegen's git URL or wheel."; exit 1 ;;
          esac
      - name: Fetch the pinned result files
        run: sitegen fetch
      - name: Check
        run: sitegen check
      - name: Show what changed since the last release
        if: github.event_name == 'pull_request'
        run: sitegen diff --markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Build and verify
        run: |
          sitegen build
          # Status 3 is "figures only", which is the verdict on a site with its publisher's own templates.
          sitegen verify site || [ $? -eq 3 ]
      - uses: actions/upload-pages-artifact@v5
        if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
        with:
          path: site

  deploy:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
