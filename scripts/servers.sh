# Finds PostgreSQL and nginx, or unpacks Debian's into a scratch folder: installing them would leave services running.
# Source it after scripts/lib.sh.
# shellcheck shell=bash

UNPACKED=$(mktemp -d)
trap 'rm -rf "$UNPACKED"' EXIT
# Under root, PostgreSQL runs as another user.
chmod 755 "$UNPACKED"

debian_depends() { apt-cache depends "$1" | awk '$1 == "Depends:" { print $2 }'; }

# debian_unpack PACKAGE...: installs only the libraries that they need. LLVM is for a compiler that the tests turn off.
debian_unpack() {
  local package libraries
  mkdir -p "$TOOLS/debs"
  for package; do
    mapfile -t libraries < <(debian_depends "$package" | grep '^lib' | grep -v llvm)
    dpkg --status "${libraries[@]}" >/dev/null 2>&1 || debian_install "${libraries[@]}"
    say "Unpacking Debian's $package for this run"
    (cd "$TOOLS/debs" && rm -f "$package"_*.deb && apt-get download -qq "$package")
    dpkg --extract "$TOOLS/debs/$package"_*.deb "$UNPACKED"
  done
  chmod -R a+rX "$UNPACKED"
}

# Fetches apt's lists if it has none, or says what to install on another system.
debian_know() {
  apt-cache show "$1" >/dev/null 2>&1 && return
  command -v apt-get >/dev/null || debian_install "$1"
  debian_install ca-certificates
}

unpack_postgres() {
  debian_know postgresql
  local server
  server=$(debian_depends postgresql | grep -m1 -E '^postgresql-[0-9]+$')
  debian_unpack "$server" "${server/-/-client-}"
  PATH=$UNPACKED/usr/lib/postgresql/${server#*-}/bin:$PATH
}

unpack_nginx() {
  debian_know nginx
  debian_unpack nginx
  PATH=$UNPACKED/usr/sbin:$PATH
}

need_postgres() {
  local initdb
  for initdb in /usr/lib/postgresql/*/bin/initdb; do
    [ ! -x "$initdb" ] || PATH=${initdb%/*}:$PATH
  done
  command -v initdb >/dev/null || unpack_postgres
}

need_nginx() {
  PATH=$PATH:/usr/sbin
  command -v nginx >/dev/null || unpack_nginx
}
