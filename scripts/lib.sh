# Shared by scripts/test and the suites. Source it from the project's root.
# shellcheck shell=bash
set -euo pipefail

GNUMBER=${GNUMBER:-$PWD/target/debug/gnumber}
TOOLS=$PWD/target/tools
export GNUMBER

say() { printf '\n== %s\n' "$*" >&2; }

# debian_install PACKAGE...: installs system packages, or says which to install by hand.
debian_install() {
  if ! command -v apt-get >/dev/null; then
    echo "The tests need what Debian calls: $*. Install that for your system, then run them again." >&2
    exit 1
  fi
  say "Installing $* with apt-get"
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# need COMMAND PACKAGE...: installs the packages unless the command is there.
need() {
  command -v "$1" >/dev/null || debian_install "${@:2}"
}

# venv PIP_ARGUMENT...: enters the tests' own Python environment, with these installed.
venv() {
  need python3 python3
  if [ ! -x "$TOOLS/venv/bin/pip" ]; then
    python3 -c 'import ensurepip' 2>/dev/null || debian_install python3-venv
    python3 -m venv "$TOOLS/venv"
  fi
  PATH=$TOOLS/venv/bin:$PATH
  say "Installing into target/tools/venv with pip: $*"
  pip install --quiet "$@"
}
