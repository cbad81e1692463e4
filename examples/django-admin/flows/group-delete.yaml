name: Delete a group, after thinking twice
tags: [groups]
url: http://127.0.0.1:8000/admin/
setup: _login.yaml
steps:
  - include: _add-group.yaml
    vars: { group: "Old {{unique}}" }
  - click link "Delete"
  - do: click "No, take me back"
    expect:
      - heading "Change group" is visible
      - request POST "/delete/" is not sent
  - click link "Delete"
  - do: click "Yes, I’m sure"
    expect:
      - text "was deleted successfully"
      - text "0 groups" on page "/admin/auth/group/?q={{unique}}"
finally:
  - include: _clean-up.yaml
    vars: { list: auth/group, things: groups }
