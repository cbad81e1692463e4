# Takes `user`, the new user's name. Ends on that user's form.
steps:
  - go to "/admin/auth/user/add/"
  - type "{{user}}" into "Username"
  - check radio "Disabled"
  - do: click "Save and continue editing"
    expect: text "The user “{{user}}” was added successfully"
