version: 1
name: Log in
url: http://127.0.0.1:8080/shop/
vars:
  PASSWORD: "1234"
steps:
  - do: click button "Accept cookies"
    optional: true
    expect: no text "We use cookies"
  - do: type "admin" into "Username"
    expect: textbox "Username" has value "admin"
  - type "{{PASSWORD}}" into "Password"
  - do: click button "Log in"
    expect:
      - url contains "catalogue.html"
      - text "Gear for the trail"
