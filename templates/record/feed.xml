<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ urn('feed.xml') }}</id>
  <title>{{ _('{site}: releases and corrections', site=site.settings.site_name) }}</title>
  <updated>{{ updated }}T00:00:00Z</updated>
  <author><name>{{ site.settings.publisher or site.settings.site_name }}</name></author>
  <link rel="self" href="{{ site.settings.base_url }}feed.xml"/>
  <link href="{{ site.settings.base_url }}releases/"/>
  {% for date, title, address, summary in entries %}
  <entry>
    <id>{{ urn(address) }}</id>
    <title>{{ title }}</title>
    <updated>{{ date }}T00:00:00Z</updated>
    <link href="{{ site.settings.base_url }}{{ address }}"/>
    <summary>{{ summary }}</summary>
  </entry>
  {% endfor %}
</feed>
