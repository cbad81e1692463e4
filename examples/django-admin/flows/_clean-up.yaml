# Deletes what this run left in one list. Takes `list`, such as auth/group, and `things`, such as groups.
steps:
  - go to "/admin/{{list}}/?q={{unique}}"
  - if: no text "0 {{things}}"
    steps:
      - check "Select all objects on this page for an action"
      - select "Delete selected {{things}}" in "Action"
      - click "Go"
      - do: click "Yes, I’m sure"
        expect: text "Successfully deleted"
