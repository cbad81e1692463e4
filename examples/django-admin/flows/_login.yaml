name: Sign in
url: http://127.0.0.1:8000/admin/login/?next=/admin/
steps:
  - type "admin" into "Username"
  - type "{{PASSWORD}}" into "Password"
  - do: click "Log in"
    expect: heading "Site administration" is visible
