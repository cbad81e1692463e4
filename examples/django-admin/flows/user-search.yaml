name: Search for a user
tags: [smoke, users, lists]
url: http://127.0.0.1:8000/admin/auth/user/
setup: _login.yaml
steps:
  - type "member042" into textbox "Search"
  - do: press Enter
    expect:
      - text matches "1 result \([0-9]+ total\)"
      - count of checkbox inside row "example.com" is 1
      - cell "Email address" of row "member042" has exact text "member042@example.com"
