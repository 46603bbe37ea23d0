# The checks that are too slow for CI. They make no file.
# shellcheck shell=bash

part_checks() {
  EVERY_CASE=true scripts/test
  scripts/releasing/package
  say "Clippy, with the benchmarks and the fuzz targets, and rustdoc"
  cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
  RUSTDOCFLAGS="-D warnings" cargo doc --workspace --all-features --locked --no-deps --lib --bins --examples
}
