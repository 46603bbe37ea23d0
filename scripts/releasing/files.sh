# The files of a release, made from a binary and the pure Python wheel.
# shellcheck shell=bash

# make_wheel BINARY PLATFORM: the SDK's wheel with the binary added, so that the two cannot differ in anything else.
make_wheel() {
  local folder unpacked
  folder=$(mktemp -d "$SCRATCH/wheel.XXXX")
  unpacked=$folder/gnumber-$VERSION
  wheel unpack --dest "$folder" "$PURE_WHEEL" >/dev/null
  mkdir -p "$unpacked/gnumber-$VERSION.data/scripts"
  cp "$1" "$unpacked/gnumber-$VERSION.data/scripts"
  wheel pack --dest-dir "$folder" "$unpacked" >/dev/null
  mv "$folder/$(wheel tags --platform-tag "$2" "$folder"/*.whl)" "$DIST"
}

# make_archive BINARY TARGET FORMAT: FORMAT is zip or gztar.
make_archive() {
  local name=gnumber-$VERSION-$2
  mkdir "$SCRATCH/$name"
  cp "$1" LICENSE "$SCRATCH/$name"
  python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "$DIST/$name" "$3" "$SCRATCH" "$name"
}

write_checksums() {
  local sum=(sha256sum)
  command -v sha256sum >/dev/null || sum=(shasum --algorithm 256)
  (cd "$DIST" && find . -name 'gnumber-*' -exec basename {} \; | sort | while read -r file; do
    "${sum[@]}" "$file"
  done >SHA256SUMS)
}
