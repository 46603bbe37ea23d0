# Shared by the scripts and the suites. Source it from the project's root.
# shellcheck shell=bash
set -euo pipefail

GNUMBER=${GNUMBER:-$PWD/target/debug/gnumber}
TOOLS=$PWD/target/tools
export GNUMBER

say() { printf '\n== %s\n' "$*" >&2; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# in_turn COMMAND...: runs an installer while no other suite does.
in_turn() (
  mkdir -p "$TOOLS"
  exec 9>"$TOOLS/installing"
  ! command -v flock >/dev/null || flock 9
  "$@" 9>&-
)

# debian_update PACKAGE...: fetches apt's lists, or says which packages to install by hand.
debian_update() {
  if ! command -v apt-get >/dev/null; then
    echo "The tests need what Debian calls: $*. Install that for your system, then run them again." >&2
    exit 1
  fi
  in_turn as_root apt-get update -qq
}

# debian_install PACKAGE...: installs system packages.
debian_install() {
  say "Installing $* with apt-get"
  debian_update "$@"
  in_turn as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# need COMMAND PACKAGE...: installs the packages unless the command is there.
need() {
  in_turn command -v "$1" >/dev/null || debian_install "${@:2}"
}

make_venv() { [ -x "$TOOLS/venv/bin/pip" ] || python3 -m venv "$TOOLS/venv"; }

# venv PIP_ARGUMENT...: enters the tests' own Python environment, with these installed.
venv() {
  need python3 python3
  python3 -c 'import ensurepip' 2>/dev/null || debian_install python3-venv
  in_turn make_venv
  PATH=$TOOLS/venv/bin:$PATH
  say "Installing into target/tools/venv with pip: $*"
  in_turn pip install --quiet "$@"
}

# from_conda PACKAGE...: installs what Debian lacks from conda-forge, and prints the folder of its programs.
# It needs micromamba. Without that it says so, and the tests that need the packages fail in CI and skip elsewhere.
from_conda() {
  local prefix=$TOOLS/conda/${1//=/-}
  if in_turn test -d "$prefix/bin"; then
    :
  elif command -v micromamba >/dev/null; then
    say "Installing $* into target/tools/conda with micromamba"
    in_turn micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2
  else
    say "Missing: $*. Install that, or install micromamba and this script will fetch it."
  fi
  echo "$prefix/bin"
}

# pythons VERSION...: puts each in the folder $PYTHONS as pythonVERSION, from the PATH, pyenv or conda-forge.
PYTHONS=$TOOLS/pythons
pythons() {
  local version python
  mkdir -p "$PYTHONS"
  for version; do
    for python in "python$version" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python conda; do
      [ "$python" != conda ] || python=$(from_conda "python=$version")/python
      # pyenv's stand-ins on the PATH exist even where they cannot run.
      if python=$("$python" -c 'import os, sys; print(os.path.realpath(sys.executable))' 2>/dev/null); then
        ln -sf "$python" "$PYTHONS/python$version"
        break
      fi
    done
  done
}
