name: Sort users by email address
tags: [users, lists]
url: http://127.0.0.1:8000/admin/auth/user/?q=member00
setup: _login.yaml
steps:
  - do: click link "Email address"
    expect: cell "Username" of 2nd row inside main has exact text "member001"
  - do: click link "Email address"
    expect: cell "Username" of 2nd row inside main has exact text "member009"
