# Shared by the scripts and the suites. Source it from the project's root.
# shellcheck shell=bash
set -euo pipefail

GNUMBER=${GNUMBER:-$PWD/target/debug/gnumber}
TOOLS=$PWD/target/tools
export GNUMBER
# pip is told to compile nothing, so Python must keep what it compiles at the first import.
unset PYTHONDONTWRITEBYTECODE

say() { printf '\n== %s\n' "$*" >&2; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# A suite calls this between its installs and its tests. scripts/test first runs each suite only as far as here.
end_of_installs() { [ -z "${ONLY_INSTALL:-}" ] || exit 0; }

# debian_update PACKAGE...: fetches apt's lists, or says which packages to install by hand.
debian_update() {
  if ! command -v apt-get >/dev/null; then
    echo "The tests need what Debian calls: $*. Install that for your system, then run them again." >&2
    exit 1
  fi
  as_root apt-get update -qq
}

# debian_install PACKAGE...: installs system packages.
debian_install() {
  say "Installing $* with apt-get"
  debian_update "$@"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# need COMMAND PACKAGE...: installs the packages unless the command is there.
need() {
  command -v "$1" >/dev/null || debian_install "${@:2}"
}

# venv PIP_ARGUMENT...: enters the tests' own Python environment, with these installed.
venv() {
  need python3 python3
  python3 -c 'import ensurepip' 2>/dev/null || debian_install python3-venv
  [ -x "$TOOLS/venv/bin/pip" ] || python3 -m venv "$TOOLS/venv"
  PATH=$TOOLS/venv/bin:$PATH
  local installed=$TOOLS/venv/installed
  if grep -qsxF -- "$*" "$installed"; then return; fi
  say "Installing into target/tools/venv with pip: $*"
  pip install --quiet --no-compile "$@"
  echo "$*" >>"$installed"
}

# npm_install FOLDER: installs what its lock file names, unless that is there already.
npm_install() {
  [ "$1/package-lock.json" -nt "$1/node_modules/.package-lock.json" ] || return 0
  say "Installing into $1/node_modules with npm"
  npm ci --prefix "$1" --silent --no-audit --no-fund
}

# from_conda PACKAGE...: installs what Debian lacks from conda-forge, and prints the folder of its programs.
# It needs micromamba. Without that it says so, and the tests that need the packages fail in CI and skip elsewhere.
from_conda() {
  local prefix=$TOOLS/conda/${1//=/-}
  if test -d "$prefix/bin"; then
    :
  elif command -v micromamba >/dev/null; then
    say "Installing $* into target/tools/conda with micromamba"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2
  else
    say "Missing: $*. Install that, or install micromamba and this script will fetch it."
  fi
  echo "$prefix/bin"
}

# The versions between the oldest and the newest that we support.
middle_pythons() { [ -z "${EVERY_CASE:-}" ] || echo 3.10 3.11 3.12; }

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
