name: The history records a new name
tags: [groups]
url: http://127.0.0.1:8000/admin/
setup: _login.yaml
steps:
  - include: _add-group.yaml
    vars: { group: "Before {{unique}}" }
  - type "After {{unique}}" into "Name"
  - click "Save and continue editing"
  - do: click "History"
    expect:
      - url matches "/group/[0-9]+/history/$"
      - cell "User" of row "Changed Name" has exact text "admin"
      - text "2 entries"
finally:
  - include: _clean-up.yaml
    vars: { list: auth/group, things: groups }
