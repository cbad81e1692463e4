name: The sidebar gives way on a phone
tags: [layout]
url: http://127.0.0.1:8000/admin/auth/group/
setup: _login.yaml
viewport: 390x844
steps:
  - expect: navigation "Sidebar" is hidden
  - do: set viewport 1280x800
    expect: navigation "Sidebar" is visible
