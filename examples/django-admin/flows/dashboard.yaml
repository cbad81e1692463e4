name: The dashboard lists every model
tags: [smoke]
url: http://127.0.0.1:8000/admin/
setup: _login.yaml
steps:
  - expect:
      - title contains "Site administration"
      - count of link "Add" is 5
  - do: click "Add" inside row "Redirects"
    expect:
      - heading "Add redirect" is visible
      - no console errors
