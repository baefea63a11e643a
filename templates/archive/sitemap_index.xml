<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for number in range(1, page_count + 1) %}
<sitemap><loc>{{ site }}{{ url("sitemap") }}?page={{ number }}</loc></sitemap>
{% endfor %}
</sitemapindex>
