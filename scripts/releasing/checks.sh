# The checks that are too slow for CI. They make no file.
# shellcheck shell=bash

part_checks() {
  EVERY_PYTHON=true EVERY_ROUND=true scripts/test python classic starters
  scripts/releasing/package
  say "Clippy, with the fuzz targets"
  cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
}
