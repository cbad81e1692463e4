name: Create a group
tags: [smoke, groups]
url: http://127.0.0.1:8000/admin/auth/group/add/
setup: _login.yaml
steps:
  - type "Team {{unique}}" into "Name"
  - do: click "Save"
    expect:
      - request POST "/admin/auth/group/add/" succeeds
      - text "was added successfully"
      - row "Team {{unique}}" is visible after reload
finally:
  - include: _clean-up.yaml
    vars: { list: auth/group, things: groups }
