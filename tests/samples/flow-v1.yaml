version: 1
name: Log in
url: http://localhost:8080/login
timeout: 10 # seconds an attempt
vars: { user: Zoë, code: 007, country: no }
steps:
  - do: click "Accept cookies"
    optional: true
  - do: type "{{user}}" into "Username"
  - type "{{PASSWORD}}" into "Password"
  - name: Submit
    do: click "Login"
    retries: 1
    timeout: 2.5
    expect:
      - url contains "/dashboard"
      - the chart shows a spike in March
  - expect: no text "Error"
