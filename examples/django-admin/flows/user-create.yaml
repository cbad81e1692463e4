name: Create a user with a password
tags: [smoke, users]
url: http://127.0.0.1:8000/admin/auth/user/add/
setup: _login.yaml
steps:
  - type "new-{{unique}}" into "Username"
  - type "violet-kettle-93" into "Password"
  - type "violet-kettle-93" into "Password confirmation"
  - do: click "Save"
    expect:
      - text "was added successfully"
      - text "1 user" on page "/admin/auth/user/?q={{unique}}"
finally:
  - include: _clean-up.yaml
    vars: { list: auth/user, things: users }
