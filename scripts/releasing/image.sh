# The Dockerfile, built and run with no Docker engine and no registry. This makes no file.
# shellcheck shell=bash

part_image() {
  need buildah buildah
  need runc runc
  need podman podman catatonit
  need debootstrap debootstrap
  venv pyyaml
  # A store of our own, so that the stand-ins for the base images never pass for the real ones.
  local place=$KEPT/image
  mkdir -p "$place/cache"
  cat >"$place/storage.conf" <<EOF
[storage]
driver = "overlay"
graphroot = "$place/store"
runroot = "/run/gnumber-release"
EOF
  local own=(env "CONTAINERS_STORAGE_CONF=$place/storage.conf" "TMPDIR=$place/cache" BUILDAH_ISOLATION=chroot)
  images() { as_root "${own[@]}" buildah "$@"; }

  images inspect rust:1-slim-bookworm >/dev/null 2>&1 || make_bases
  images inspect mambaorg/micromamba >/dev/null 2>&1 || make_micromamba_base
  for stage in server runner; do
    say "Building the image $stage"
    # What is tried here is the Dockerfile. The optimised binary has been tried already.
    images bud --layers --pull-never --build-arg PROFILE=quick --target $stage --tag gnumber-$stage .
  done
  images rmi --prune >/dev/null
  as_root "${own[@]}" "$(command -v python)" -B -m pytest -p no:cacheprovider tests/release/test_image.py
}

# Debian 12, and the same with this machine's Rust, laid out as the official images are.
make_bases() {
  say "Making the base images with debootstrap"
  local base files rust
  base=$(images from scratch)
  files=$(images mount "$base")
  as_root debootstrap --variant=minbase bookworm "$files" >/dev/null
  images config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$base"
  images commit --quiet "$base" docker.io/library/debian:bookworm-slim

  # The build fetches crates, so it must trust whatever proxy this machine trusts.
  as_root cp -R /usr/local/share/ca-certificates "$files/usr/local/share"
  images run "$base" sh -c 'apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates gcc libc6-dev'
  rust=$(rustc --print sysroot)
  as_root mkdir -p "$files/usr/local/rust/bin"
  as_root cp "$rust"/bin/{cargo,rustc} "$files/usr/local/rust/bin"
  as_root cp -R "$rust/lib" "$files/usr/local/rust"
  as_root install -d -m 777 "$files/usr/local/cargo"
  images config --env CARGO_HOME=/usr/local/cargo --env "PATH=/usr/local/rust/bin:\$PATH" "$base"
  images commit --quiet --rm "$base" docker.io/library/rust:1-slim-bookworm
}

# This machine's micromamba, where the official image has it.
make_micromamba_base() {
  local base
  base=$(images from scratch)
  images copy --quiet "$base" "$(command -v micromamba)" /bin/micromamba
  images commit --quiet --rm "$base" docker.io/mambaorg/micromamba
}
