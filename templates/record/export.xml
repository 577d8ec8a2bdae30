<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ id }}</id>
  <title>{{ _('Release {name}', name=release.name) }}</title>
  <subtitle>{{ _('This copy gets no news. Follow the feed on the publisher’s site.') }}</subtitle>
  <updated>{{ release.date }}T00:00:00Z</updated>
  {% if base_url %}<link rel="related" href="{{ base_url }}feed.xml"/>{% endif %}
</feed>
