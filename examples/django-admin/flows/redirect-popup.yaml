name: Add a site in a popup while making a redirect
tags: [content]
url: http://127.0.0.1:8000/admin/redirects/redirect/add/
setup: _login.yaml
steps:
  - do: click "Add another site"
    expect: url contains "_popup=1"
  - type "{{unique}}.test" into "Domain name"
  - type "Shop" into "Display name"
  - do: click "Save"
    expect: url matches "/redirect/add/$"
  - reload
  - check radio "{{unique}}.test"
  - type "/old-{{unique}}/" into "Redirect from"
  - type "/new/" into "Redirect to"
  - do: click "Save"
    expect: cell "Redirect to" of row "/old-{{unique}}/" has exact text "/new/"
finally:
  - include: _clean-up.yaml
    vars: { list: sites/site, things: sites }
