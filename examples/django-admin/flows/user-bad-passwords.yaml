name: Bad passwords are refused
tags: [users, validation]
url: http://127.0.0.1:8000/admin/auth/user/add/
setup: _login.yaml
data: bad-passwords.csv
steps:
  - type "weak-{{unique}}" into "Username"
  - type "{{first}}" into "Password"
  - type "{{second}}" into "Password confirmation"
  - do: click "Save"
    expect: text "{{message}}"
finally:
  - include: _clean-up.yaml
    vars: { list: auth/user, things: users }
