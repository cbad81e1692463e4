# Takes `group`, the new group's name.
steps:
  - go to "/admin/auth/group/add/"
  - type "{{group}}" into "Name"
  - do: click "Save and continue editing"
    expect: text "The group “{{group}}” was added successfully"
