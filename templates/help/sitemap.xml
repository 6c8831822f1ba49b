<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>{{ home }}</loc></url>
{% for document in documents %}  <url><loc>{{ document.url }}</loc><lastmod>{{ document.updated_at|date:"Y-m-d" }}</lastmod></url>
{% endfor %}</urlset>
