# The parts for Windows and macOS that are made on Linux.
# shellcheck shell=bash

WINDOWS=x86_64-pc-windows-gnu
OLDEST_RUST=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)

# conda_alone FOLDER ARGUMENT...: as from_conda, for what is not simply a program of this machine.
conda_alone() {
  [ ! -e "$1/.whole" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This part needs micromamba: https://mamba.readthedocs.io" >&2
    exit 1
  fi
  say "Installing into ${1#"$ROOT"/} with micromamba: ${*:2}"
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}"
  touch "$1/.whole"
}

# cross COMMAND...: runs it with the oldest Rust that we support.
cross() {
  local rust=$TOOLS/conda/rust-$OLDEST_RUST
  local packages=(rust rust-src rust-std-{x86_64-unknown-linux-gnu,x86_64-pc-windows-msvc,aarch64-apple-darwin})
  conda_alone "$rust" --no-deps "${packages[@]/%/=$OLDEST_RUST}"
  # One profile and one RUSTC_BOOTSTRAP (for -Zbuild-std) let every target share the compiled macros.
  PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$KEPT/cross "$@"
}

part_windows() {
  need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
  need llvm-ar llvm

  say "Clippy, for the target that rustup installs on Windows"
  ln -sf "$(command -v llvm-ar)" "$KEPT/llvm-lib"
  CC_x86_64_pc_windows_msvc=x86_64-w64-mingw32-gcc AR_x86_64_pc_windows_msvc=$KEPT/llvm-lib \
    CFLAGS_x86_64_pc_windows_msvc=-O0 \
    cross cargo-clippy clippy --locked --profile shipping --all-targets --target x86_64-pc-windows-msvc -- -D warnings

  say "Building gnumber.exe"
  # conda-forge has no standard library for MinGW, the one Windows target that Linux can link. So it is compiled.
  cross cargo build --locked --profile shipping --package gnumber -Zbuild-std --target $WINDOWS
  make_wheel "$KEPT/cross/$WINDOWS/shipping/gnumber.exe" win_amd64
  make_archive "$KEPT/cross/$WINDOWS/shipping/gnumber.exe" $WINDOWS zip
  (try_under_wine)
}

# The tests themselves run in Windows's Python, so they start and end programs as they would on Windows.
try_under_wine() {
  need wine wine wine64
  need xvfb-run xvfb xauth
  conda_alone "$TOOLS/conda/windows-python" --platform win-64 python=3.12
  export WINEPREFIX=$KEPT/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  trap 'wineserver --kill || true' EXIT
  [ -d "$WINEPREFIX" ] || xvfb-run --auto-servernum wineboot --init
  # Wine 8 lacks this library, which every Windows since 8 has.
  local random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [ -e "$random" ] || x86_64-w64-mingw32-gcc -shared -o "$random" tests/release/bcryptprimitives.c -ladvapi32

  local installed=$SCRATCH/windows
  pip install --quiet --no-compile --target "$installed" --platform win_amd64 --python-version 3.12 --only-binary :all: \
    "$DIST/gnumber-$VERSION-py3-none-win_amd64.whl" 'pytest<9' colorama
  python -m zipfile --extract "$DIST/gnumber-$VERSION-$WINDOWS.zip" "$installed"
  cmp "$installed/bin/gnumber.exe" "$installed/gnumber-$VERSION-$WINDOWS/gnumber.exe"

  export GNUMBER=Z:$installed/bin/gnumber.exe PYTHONPATH=Z:$installed WINEPATH=Z:$TOOLS/conda/windows-python
  # Windows's Python takes neither a Linux file nor a Linux terminal for its standard streams, but pipes will do.
  : | xvfb-run --auto-servernum wine python -m pytest tests/release/test_{binary,sdk,double_click}.py 2>&1 | cat
}

# Linking needs Apple's frameworks, which only a Mac may have. So this makes no file.
part_macos() {
  venv "${ZIG[@]}"
  CFLAGS_aarch64_apple_darwin=-O0 cross cargo-zigbuild check --locked --profile shipping --package gnumber --target aarch64-apple-darwin
}
