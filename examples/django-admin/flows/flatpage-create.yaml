name: Create a flat page
tags: [content]
url: http://127.0.0.1:8000/admin/flatpages/flatpage/add/
setup: _login.yaml
steps:
  - type "/about-{{unique}}/" into "URL"
  - type "About us" into "Title"
  - type "<p>Hello</p>" into "Content"
  - select "example.com" in "Sites"
  - click "Advanced options"
  - check "Registration required"
  - do: click "Save"
    expect: cell "Title" of row "/about-{{unique}}/" has exact text "About us" after reload
finally:
  - include: _clean-up.yaml
    vars: { list: flatpages/flatpage, things: flat pages }
