# Signs in by itself, since signing out would end the session that the other flows share.
name: Sign out
tags: [smoke]
steps:
  - include: _login.yaml
  - do: click "Log out"
    expect: heading "Logged out" is visible
  - do: click "Log in again"
    expect: url contains "/admin/login/"
