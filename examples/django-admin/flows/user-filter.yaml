name: Filter users by staff status
tags: [users, lists]
url: http://127.0.0.1:8000/admin/auth/user/?q=member
setup: _login.yaml
steps:
  - do: click "Yes" near "By staff status"
    expect:
      - url contains "is_staff__exact=1"
      - count of row "example.com" is 2
      - row "member040" is visible
  - do: click "✖ Clear all filters"
    expect: text "105 users"
