name: Delete only the selected groups
tags: [groups]
url: http://127.0.0.1:8000/admin/
setup: _login.yaml
steps:
  - include: _add-group.yaml
    vars: { group: "Drop {{unique}}" }
  - include: _add-group.yaml
    vars: { group: "Keep {{unique}}" }
  - go to "/admin/auth/group/?q={{unique}}"
  - do: check checkbox inside row "Drop {{unique}}"
    expect: text "1 of 2 selected"
  - select "Delete selected groups" in "Action"
  - click "Go"
  - do: click "Yes, I’m sure"
    expect:
      - text "Successfully deleted 1 group."
      - row "Keep {{unique}}" is visible
      - row "Drop {{unique}}" is hidden
finally:
  - include: _clean-up.yaml
    vars: { list: auth/group, things: groups }
