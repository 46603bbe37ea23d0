# Finds PostgreSQL and nginx, or unpacks Debian's into a scratch folder: installing them would leave services running.
# Source it after scripts/lib.sh.
# shellcheck shell=bash

# scripts/test gives all its suites one folder, so that each package is unpacked once.
if [ -z "${UNPACKED:-}" ]; then
  UNPACKED=$(mktemp -d)
  trap 'rm -rf "$UNPACKED"' EXIT
fi
# Under root, PostgreSQL runs as another user.
chmod 755 "$UNPACKED"

debian_depends() { apt-cache depends "$1" | awk '$1 == "Depends:" { print $2 }'; }

# debian_unpack PACKAGE...: installs only the libraries that they need. LLVM is for a compiler that the tests turn off.
debian_unpack() {
  local package libraries
  for package; do
    mapfile -t libraries < <(debian_depends "$package" | grep '^lib' | grep -v llvm)
    dpkg --status "${libraries[@]}" >/dev/null 2>&1 || debian_install "${libraries[@]}"
    say "Unpacking Debian's $package for this run"
    (cd "$UNPACKED" && apt-get download -qq "$package")
    dpkg --extract "$UNPACKED/$package"_*.deb "$UNPACKED"
  done
  chmod -R a+rX "$UNPACKED"
}

unpack_postgres() {
  debian_update postgresql
  local server
  server=$(grep -m1 -E '^postgresql-[0-9]+$' <<<"$(debian_depends postgresql)")
  debian_unpack "$server" "${server/-/-client-}"
  PATH=$UNPACKED/usr/lib/postgresql/${server#*-}/bin:$PATH
}

unpack_nginx() {
  debian_update nginx
  debian_unpack nginx
}

need_postgres() {
  local initdb
  for initdb in {"$UNPACKED",}/usr/lib/postgresql/*/bin/initdb; do
    [ ! -x "$initdb" ] || PATH=${initdb%/*}:$PATH
  done
  command -v initdb >/dev/null || unpack_postgres
}

need_nginx() {
  PATH=$PATH:/usr/sbin:$UNPACKED/usr/sbin
  command -v nginx >/dev/null || unpack_nginx
}
