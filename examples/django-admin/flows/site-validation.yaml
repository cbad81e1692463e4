name: A site needs a name and a proper domain
tags: [content, validation]
url: http://127.0.0.1:8000/admin/sites/site/add/
setup: _login.yaml
steps:
  - type "two words" into "Domain name"
  - do: click "Save"
    expect:
      - text "The domain name cannot contain any spaces or tabs."
      - text "This field is required."
