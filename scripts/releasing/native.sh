# The parts that are built with this machine's own Rust, and run on it.
# shellcheck shell=bash

OLDEST_GLIBC=2.28
ZIG=('ziglang==0.17.*' 'cargo-zigbuild==0.24.*')
NATIVE=$KEPT/native/shipping/gnumber

part_wheel() {
  local build=(--locked --profile shipping --package gnumber --target-dir "$KEPT/native") platform
  case $HOST in
    *-linux-gnu)
      # Only the C code and the last link depend on the glibc. Zig does both for an old one, however new ours is.
      venv "${ZIG[@]}" auditwheel
      printf '#!/bin/sh\nexec cargo-zigbuild zig cc -- -target %s "$@"\n' "${HOST/-unknown/}.$OLDEST_GLIBC" >"$KEPT/cc"
      chmod +x "$KEPT/cc"
      CC=$KEPT/cc cargo rustc "${build[@]}" --bin gnumber -- -C linker="$KEPT/cc"
      platform=manylinux_${OLDEST_GLIBC/./_}_${HOST%%-*}
      ;;
    *-apple-darwin)
      MACOSX_DEPLOYMENT_TARGET=11.0 cargo build "${build[@]}"
      platform=macosx_11_0_${HOST%%-*}
      platform=${platform/aarch64/arm64}
      ;;
    *)
      echo "No wheel is made on $HOST. Windows's is made on Linux, by scripts/release windows." >&2
      exit 1
      ;;
  esac
  make_wheel "$NATIVE" "$platform"
  local wheel=$DIST/gnumber-$VERSION-py3-none-$platform.whl
  [[ $HOST != *-linux-gnu ]] || check_glibc "$wheel"

  install_alone "$wheel"
  GNUMBER=$ALONE/gnumber BOT_PYTHON=$ALONE/python python -m pytest tests/release/test_{binary,sdk}.py
}

part_native() {
  part_wheel
  make_archive "$NATIVE" "$HOST" gztar
  mkdir "$SCRATCH/unpacked"
  tar -C "$SCRATCH/unpacked" -xzf "$DIST/gnumber-$VERSION-$HOST.tar.gz"
  GNUMBER=$SCRATCH/unpacked/gnumber-$VERSION-$HOST/gnumber python -m pytest tests/release/test_binary.py
}

part_python() {
  cp "$PURE_WHEEL" "$DIST"
  install_alone "$DIST/${PURE_WHEEL##*/}"
  test ! -e "$ALONE/gnumber"
  "$ALONE/python" -I -c 'import gnumber; gnumber.main'
}

# install_alone WHEEL: into a new environment, whose programs are then in the folder $ALONE.
install_alone() {
  ALONE=$(mktemp -d "$SCRATCH/venv.XXXX")/bin
  python -m venv --without-pip "${ALONE%/bin}"
  pip --python "$ALONE/python" install --quiet --no-index "$1"
}

# Fails if the binary needs a newer glibc than the wheel's name says, or any library that a system may lack.
check_glibc() {
  auditwheel show "$1" | python -c '
import re, sys
report = " ".join(sys.stdin.read().split())
found = re.search(r"following platform tag: \"manylinux_2_(\d+)_", report)
sys.exit(0 if found and int(found[1]) <= int(sys.argv[1]) else report)' "${OLDEST_GLIBC#2.}"
}
