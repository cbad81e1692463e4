name: Page through the users
tags: [users, lists]
url: http://127.0.0.1:8000/admin/auth/user/?q=member
setup: _login.yaml
steps:
  - expect: count of row "example.com" is 100
  - until: text "member105"
    max: 2
    steps:
      - click link "2"
  - expect:
      - count of row "example.com" is 5
      - no text "member001"
