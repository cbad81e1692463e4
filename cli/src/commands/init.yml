name: Surefoot
on: [push, pull_request]
jobs:
  flows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Set the repository variable SUREFOOT_URL to the address of a Linux build of the surefoot program.
      - run: curl --fail --location --output /usr/local/bin/surefoot "$SUREFOOT_URL" && chmod +x /usr/local/bin/surefoot
        env:
          SUREFOOT_URL: ${{ vars.SUREFOOT_URL }}
      # Start your site here, unless it is running already.
      - run: surefoot run flows/ --jobs 2 --junit junit.xml --report report/
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: { name: surefoot-report, path: report/ }
