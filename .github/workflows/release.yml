# A tag such as v0.1.0 makes a draft release. Publishing it, and uploading to the stores and to npm, is done by hand.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      image: node:20-bookworm
      options: --init --shm-size=2g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: "1.95"
          targets: wasm32-unknown-unknown
      - name: Check the tag against the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Let Git read a checkout that the container's user does not own
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ./build.sh package
      - run: ./build.sh test packages
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/packages/surefoot-*

  macos:
    runs-on: macos-latest
    # Surefoot is untried on macOS. The release has this program only if it builds and passes the demo's flow.
    continue-on-error: true
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: "1.95"
          targets: wasm32-unknown-unknown
      - run: ./build.sh package
      - run: npx tsx scripts/demo.ts
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/packages/*.tar.gz

  draft:
    needs: [linux, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum surefoot-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes surefoot-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
