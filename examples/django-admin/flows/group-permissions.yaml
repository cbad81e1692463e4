name: Give a group a permission
tags: [groups]
url: http://127.0.0.1:8000/admin/auth/group/add/
setup: _login.yaml
steps:
  - type "Readers {{unique}}" into "Name"
  - type "view site" into 1st "Filter"
  - select "Sites | site | Can view site" in "Available permissions"
  - click "Choose selected permissions"
  - do: click "Save and continue editing"
    expect:
      - listbox "Chosen permissions" has text "Can view site" after reload
      - count of option inside listbox "Chosen permissions" is 1
      - no console errors
finally:
  - include: _clean-up.yaml
    vars: { list: auth/group, things: groups }
