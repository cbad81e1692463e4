name: An action needs selected rows
tags: [lists, validation]
url: http://127.0.0.1:8000/admin/auth/user/?q=member00
setup: _login.yaml
steps:
  - select "Delete selected users" in "Action"
  - do: click "Go"
    expect:
      - text "Items must be selected in order to perform actions on them."
      - text "9 users"
