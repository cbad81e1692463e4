name: Edit a user
tags: [users]
url: http://127.0.0.1:8000/admin/
setup: _login.yaml
steps:
  - include: _add-user.yaml
    vars: { user: "ada-{{unique}}" }
  - type "Ada" into "First name"
  - check "Staff status"
  - do: click "Save and continue editing"
    expect:
      - text "was changed successfully"
      - '"First name" has value "Ada" after reload'
      - '"Staff status" is checked after reload'
finally:
  - include: _clean-up.yaml
    vars: { list: auth/user, things: users }
