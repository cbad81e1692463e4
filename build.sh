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
./build.sh test quick       lint, native, unit and a sample of the page cases
./build.sh test [PART...]   lint, native, unit, wasm and browser; all five by default
./build.sh test packages    try what `./build.sh package` made
./build.sh bench [NAME]     speed (the default), truth, reach, model, tasks, widgets, states, strain or endurance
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

# Builds once, however many parts ask: a second build would empty dist/ under the tests that are running.
prepare_browser_tests() {
  [ -z "$prepared" ] || return 0
  need_browsers
  build dev
  prepared=yes
}

test_lint() {
  need_node
  cargo fmt --all --check
  npx biome ci --error-on-warnings --colors=off
  # tsc reads the core's type declarations.
  build_core dev
  npx tsc
  cargo clippy --locked --workspace --all-targets -- -D warnings
  cargo clippy --locked --target wasm32-unknown-unknown --all-targets -- -D warnings
}

test_native() {
  need_rust
  cargo test --locked --workspace --no-run
  command cargo test --locked --workspace --quiet
}

test_unit() {
  need_node
  npx tsx --test --test-reporter=spec tests/unit/*.test.ts
}

test_wasm() {
  prepare_browser_tests
  npx esbuild tests/wasm/page.ts --log-level=warning --outfile=target/wasm-tests/page.js
  local tests=(test --locked --target wasm32-unknown-unknown --test wasm)
  cargo "${tests[@]}" --no-run
  CHROMEDRIVER=$(command -v chromedriver) WASM_BINDGEN_TEST_DRIVER_TIMEOUT=120 WASM_BINDGEN_TEST_TIMEOUT=300 \
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner command cargo "${tests[@]}"
}

test_browser() {
  prepare_browser_tests
  npx tsx tests/browser/run.ts
}

# The page cases of `test quick`: at least one of each family, and above all those that catch a false pass or a resend.
SAMPLE=basic-login,act-enter,see-shadow-roots,tab-new,wait-chained-requests,widget-react
SAMPLE+=,verify-answer-rolls-back,verify-handler-rejects,retry-beacon-only,write-refused-in-body

test_sample() {
  prepare_browser_tests
  SUREFOOT_CASES=$SAMPLE npx tsx tests/browser/run.ts pages
}

test_packages() {
  [ -d dist/packages ] || fail "There is nothing to try. Run ./build.sh package first."
  need_node
  need_browsers
  npx tsx --test --test-concurrency=1 --test-force-exit --test-reporter=spec tests/slow/{packages,npm-package}.test.ts
}

in_turn() {
  local part
  for part in "$@"; do
    SECONDS=0
    "test_$part"
    echo "$part passed in $SECONDS s"
  done
}

# Runs these parts beside the browser tests, and prints their output in one piece when they end.
beside_browsers() {
  # The compiler gets the processor time that the browsers leave. Tests run by `command cargo`, at normal priority.
  cargo() { nice cargo "$@"; }
  trap 'cat target/tests.log' EXIT
  (in_turn "$@") >target/tests.log 2>&1
}

run_tests() {
  local part browser=() others=() statuses
  for part in "$@"; do
    declare -F "test_$part" >/dev/null || { usage >&2; exit 2; }
    case $part in
      browser | sample) browser+=("$part") ;;
      *) others+=("$part") ;;
    esac
  done
  if [ ${#browser[@]} = 0 ] || [ ${#others[@]} = 0 ]; then
    in_turn "$@"
    return
  fi
  prepare_browser_tests
  # Nothing goes through this pipe. It runs both sides at once and, unlike `&`, lets Ctrl-C stop both.
  set +e
  exec 3>&1
  (set -e; exec >&3; beside_browsers "${others[@]}") | (set -e; in_turn "${browser[@]}")
  statuses=("${PIPESTATUS[@]}")
  set -e
  [ "${statuses[0]}" = 0 ] || fail "One of these failed: ${others[*]}. Their output is in target/tests.log."
  [ "${statuses[1]}" = 0 ] || fail "The browser tests failed."
  echo "All passed in $SECONDS s: $*"
}

bench() {
  local name=speed script
  [[ ${1:--} == -* ]] || { name=$1; shift; }
  case $name in
    speed | states | tasks | truth | widgets) script=bench/$name/run.ts ;;
    reach | model) script=bench/miniwob/$name.ts ;;
    strain | endurance) script=bench/$name.ts ;;
    *) usage >&2; exit 2 ;;
  esac
  # The figures alone go to standard output.
  {
    need_browsers
    if [ -n "${SUREFOOT:-}" ]; then need_node; else build release; fi
    [ ! -f "bench/$name/package.json" ] || npm ci --prefix "bench/$name" --no-audit --no-fund
  } >&2
  exec node --experimental-websocket --import tsx "$script" "$@"
}

prepared=
command=${1:-release}
shift || true
case $command in
  release | dev) build "$command" ;;
  extensions) build_extensions release ;;
  package) build release; npx tsx scripts/package.ts ;;
  bench) bench "$@" ;;
  demo) build release; need_one_browser; exec npx tsx scripts/demo.ts ;;
  test)
    case $* in
      "") run_tests lint unit native wasm browser ;;
      quick) run_tests lint unit native sample ;;
      *) run_tests "$@" ;;
    esac
    ;;
  -h | --help | help) usage ;;
  *) usage >&2; exit 2 ;;
esac
