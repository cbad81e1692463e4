#!/usr/bin/env bash
# The one entry point. Each command installs what it needs.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/setup.sh

usage() {
  cat <<'END'
./build.sh                  build dist/ for release
./build.sh dev              build dist/ quickly, unoptimised
./build.sh extensions       build dist/ for release, without the program
./build.sh package          make dist/packages/: what a release publishes
./build.sh demo             serve the demo shop and run a verified flow on it
./build.sh test [PART...]   lint, native, wasm and browser; all four by default
./build.sh test packages    try what `./build.sh package` made
./build.sh bench [NAME]     speed (the default), reach, model, states, strain or endurance
END
}

build_core() {
  local profile=$1 folder=${1/dev/debug}
  need_wasm_bindgen
  cargo rustc --locked --lib --crate-type cdylib --target wasm32-unknown-unknown --profile "$profile"
  local wasm=target/wasm32-unknown-unknown/$folder/surefoot.wasm
  if ! cmp -s "$wasm" target/bindings/source.wasm; then
    wasm-bindgen "$wasm" --target web --omit-default-module-path --remove-name-section \
      --out-dir target/bindings --out-name core
    cp "$wasm" target/bindings/source.wasm
  fi
}

build_extensions() {
  need_node
  if [ "$1" = dev ]; then build_core dev; else build_core wasm; fi
  npx tsx scripts/bundle.ts "$1"
}

build() {
  build_extensions "$1"
  # cli/build.rs reads this.
  [ "$1" = dev ] || local -x SUREFOOT_EMBED=$PWD/target/extensions.zip
  cargo build --locked -p surefoot-cli --profile "$1"
  # Unlinked first, because a program that is running cannot be written over.
  rm -f dist/surefoot
  cp "target/${1/dev/debug}/surefoot" dist/surefoot
}

test_lint() {
  need_node
  build_core dev
  cargo fmt --all --check
  cargo clippy --locked --workspace --all-targets -- -D warnings
  cargo clippy --locked --target wasm32-unknown-unknown --all-targets -- -D warnings
  npx biome ci --error-on-warnings --colors=off
  npx tsc
}

test_native() {
  need_rust
  cargo test --locked --workspace
}

test_wasm() {
  need_browsers
  build dev
  npx esbuild tests/wasm/page.ts --log-level=warning --outfile=target/wasm-tests/page.js
  CHROMEDRIVER=$(command -v chromedriver) WASM_BINDGEN_TEST_DRIVER_TIMEOUT=120 WASM_BINDGEN_TEST_TIMEOUT=300 \
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner \
    cargo test --locked --target wasm32-unknown-unknown --test wasm
}

test_browser() {
  need_browsers
  build dev
  npx tsx --test --test-concurrency=2 --test-force-exit --test-reporter=spec tests/browser/*.test.ts
}

test_packages() {
  [ -d dist/packages ] || fail "There is nothing to try. Run ./build.sh package first."
  need_node
  need_browsers
  npx tsx --test --test-concurrency=1 --test-force-exit --test-reporter=spec tests/slow/{packages,npm-package}.test.ts
}

bench() {
  local name=speed script
  [[ ${1:--} == -* ]] || { name=$1; shift; }
  case $name in
    speed | states) script=bench/$name/run.ts ;;
    reach | model) script=bench/miniwob/$name.ts ;;
    strain | endurance) script=bench/$name.ts ;;
    *) usage >&2; exit 2 ;;
  esac
  # The figures alone go to standard output.
  {
    need_browsers
    if [ -n "${SUREFOOT:-}" ]; then need_node; else build release; fi
    [ "$name" != states ] || npm ci --prefix bench/states --no-audit --no-fund
  } >&2
  exec node --experimental-websocket --import tsx "$script" "$@"
}

command=${1:-release}
shift || true
case $command in
  release | dev) build "$command" ;;
  extensions) build_extensions release ;;
  package) build release; npx tsx scripts/package.ts ;;
  bench) bench "$@" ;;
  demo) need_browsers; build release; exec npx tsx scripts/demo.ts ;;
  test)
    [ $# -gt 0 ] || set -- lint native wasm browser
    for part in "$@"; do declare -F "test_$part" >/dev/null || { usage >&2; exit 2; }; done
    for part in "$@"; do
      SECONDS=0
      "test_$part"
      echo "$part passed in $SECONDS s"
    done
    ;;
  -h | --help | help) usage ;;
  *) usage >&2; exit 2 ;;
esac
