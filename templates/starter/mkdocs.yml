site_name: %NAME%
# site_description: One sentence, for search engines and link previews.
# Citations, link previews, the feed and the sitemap need the site's address.
# site_url: https://example.org/benchmarks/
docs_dir: content

theme:
  name: material
  # language: es

plugins:
  - sitegen:
      # publisher: Who publishes the site, for citations
      # licence: CC BY 4.0
      # contact: desk@example.org
      # Where readers get the sitegen that verifies this site.
      %INSTALL%
      # crisis:
      #   - text: Find a helpline in your country at findahelpline.com
      #     url: https://findahelpline.com
      reports: true
