# Installs what build.sh needs and does not find. Tools that it builds go into .tools/.
export PATH="$PWD/.tools/bin:$PATH"

have() { command -v "$1" >/dev/null; }

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

need_rust() {
  have cargo || fail "Rust is missing. Install it from https://rustup.rs and run this again."
  if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
    have rustup || fail "Rust's wasm32-unknown-unknown target is missing, and there is no rustup to add it."
    rustup target add wasm32-unknown-unknown
  fi
}

need_wasm_bindgen() {
  need_rust
  local version
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
    # Unoptimised: it builds minutes sooner, and still runs in a few seconds. It needs no TLS.
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install wasm-bindgen-cli --version "$version" --root .tools --force \
      --no-default-features --bin wasm-bindgen --bin wasm-bindgen-test-runner
  fi
}

need_node() {
  have npm || fail "Node.js 20 or later is missing. Install it from https://nodejs.org and run this again."
  if ! cmp -s package-lock.json node_modules/.installed; then
    # Through a link, npm would empty a folder that another checkout is using.
    [ ! -L node_modules ] || rm node_modules
    npm ci --include=dev --no-audit --no-fund
    cp package-lock.json node_modules/.installed
  fi
}

# Installs Debian's packages of these names, or says which to install.
install_browsers() {
  local root=
  [ "$(id -u)" = 0 ] || root=sudo
  have apt-get || fail "Install these with your system's package manager, and run this again: $*"
  $root apt-get update -qq
  local name packages=
  for name in "$@"; do
    # Ubuntu has other names for them.
    if ! apt-cache policy "$name" | grep -q 'Candidate: [0-9]'; then
      case $name in
        chromium) name=chromium-browser ;;
        chromium-driver) name=chromium-chromedriver ;;
        firefox-esr) name=firefox ;;
      esac
    fi
    packages+=" $name"
  done
  $root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    $packages fonts-dejavu-core fonts-liberation
}

# The tests need all three.
need_browsers() {
  local missing=
  have chromium || have chromium-browser || have google-chrome || [ -d "/Applications/Google Chrome.app" ] ||
    missing+=" chromium"
  have chromedriver || missing+=" chromium-driver"
  have firefox || have firefox-esr || [ -d /Applications/Firefox.app ] || missing+=" firefox-esr"
  [ -z "$missing" ] || install_browsers $missing
}

# The demo needs one browser that starts. The program knows where to look.
need_one_browser() {
  local browser
  for browser in ${SUREFOOT_BROWSER:-chromium firefox}; do
    if dist/surefoot doctor --provider none --browser "$browser" >/dev/null; then
      export SUREFOOT_BROWSER=$browser
      return
    fi
  done
  have apt-get && install_browsers chromium
  dist/surefoot doctor --provider none || fail "The demo needs Chrome, Chromium, Edge or Firefox."
}
