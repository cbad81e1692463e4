name: A group's name must be new
tags: [groups, validation]
url: http://127.0.0.1:8000/admin/auth/group/add/
setup: _login.yaml
steps:
  - type "Editors" into "Name"
  - do: click "Save"
    expect:
      - text "Group with this Name already exists."
      - '"Name" has value "Editors"'
