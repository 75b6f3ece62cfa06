#!/bin/sh
# Installs gate into ~/.local/bin and registers it with the coding agents on this machine.
# Arguments go to `gate install`. The binary comes from the first of:
#
#   GATE_RELEASE_URL   the address of a release's files
#   GATE_REPO          a git URL to clone and build
#   the checkout that holds this script
set -eu

# A release's copy of this script has that release's address here.
RELEASE_URL=''
DENO_VERSION=2.9.6

say() { printf '%s\n' "$*" >&2; }
fail() { say "install.sh: $*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

platform() {
  case "$(uname -s)" in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) fail "gate runs on Linux and macOS, not on $(uname -s). On Windows, use WSL." ;;
  esac
  case "$(uname -m)" in
    x86_64 | amd64) echo "$system-x64" ;;
    aarch64 | arm64) echo "$system-arm64" ;;
    *) fail "gate runs on x64 and arm64, not on $(uname -m)" ;;
  esac
}

download() {
  if has curl; then
    curl -fsSL -o "$2" "$1" || fail "cannot download $1"
  elif has wget; then
    wget -q -O "$2" "$1" || fail "cannot download $1"
  else
    fail "cannot download $1: neither curl nor wget is installed"
  fi
}

sha256() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

from_release() {
  name="gate-$(platform)"
  say "Downloading $1/$name"
  download "$1/SHA256SUMS" "$work/SHA256SUMS"
  download "$1/$name" "$work/gate"
  expected=$(tr -d '\r' <"$work/SHA256SUMS" |
    awk -v name="$name" '$2 == name || $2 == "*" name { print tolower($1) }')
  [ -n "$expected" ] || fail "SHA256SUMS has no line for $name. Nothing was installed."
  [ "$(sha256 "$work/gate")" = "$expected" ] ||
    fail "the SHA-256 of $name is not the one in SHA256SUMS. Nothing was installed."
  binary=$work/gate
}

# Sets $deno to the pinned version, which a temporary copy supplies where the machine has another.
find_deno() {
  if has deno && deno --version | grep -q "^deno $DENO_VERSION "; then
    deno=deno
    return
  fi
  say "Fetching Deno $DENO_VERSION for the build"
  if has npm; then
    npm install --loglevel=error --no-save --no-audit --no-fund --no-update-notifier \
      --prefix "$work/deno" "deno@$DENO_VERSION" >/dev/null ||
      fail "npm cannot install deno@$DENO_VERSION"
    deno=$work/deno/node_modules/.bin/deno
  else
    has unzip || fail "building needs Deno $DENO_VERSION, or npm or unzip to fetch it"
    target=$(platform | sed -e 's/^\(.*\)-x64/x86_64-\1/' -e 's/^\(.*\)-arm64/aarch64-\1/' \
      -e 's/linux$/unknown-linux-gnu/' -e 's/macos$/apple-darwin/')
    download "https://dl.deno.land/release/v$DENO_VERSION/deno-$target.zip" "$work/deno.zip"
    unzip -q "$work/deno.zip" -d "$work"
    deno=$work/deno
  fi
}

# A company proxy's certificate is among the system's, which Node and Deno ignore by default.
use_system_certificates() {
  export DENO_TLS_CA_STORE="${DENO_TLS_CA_STORE:-system,mozilla}"
  for bundle in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt; do
    if [ -r "$bundle" ]; then export NODE_EXTRA_CA_CERTS="${NODE_EXTRA_CA_CERTS:-$bundle}"; fi
  done
}

from_source() {
  use_system_certificates
  find_deno
  say "Building gate"
  (cd "$1" && "$deno" task --quiet compile) || fail "the build failed. Nothing was installed."
  binary=$1/dist/gate
}

# A rename swaps the file in one step, so hooks that are running keep the binary that they have.
put_in_place() {
  mkdir -p "$bin"
  cp "$binary" "$staged"
  chmod 755 "$staged"
  "$staged" --version >/dev/null || fail "the new binary does not run here. Nothing was installed."
  mv -f "$staged" "$bin/gate"
  say "Installed $("$bin/gate" --version) as $bin/gate"
}

usage() {
  echo "Usage: sh install.sh [--agent NAMES]

Puts gate in $bin, and runs gate install to register it with your agents.
The binary comes from GATE_RELEASE_URL, or is built from GATE_REPO or from this checkout."
}

main() {
  bin=${HOME:?}/.local/bin
  case " $* " in
    *" -h "* | *" --help "* | *" --dry-run "*) usage && return ;;
  esac
  staged=$bin/.gate-$$
  work=$(mktemp -d "${TMPDIR:-/tmp}/gate-install.XXXXXX")
  trap 'rm -rf "$work" "$staged"' EXIT
  trap 'exit 130' HUP INT TERM
  checkout=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

  if [ -n "${GATE_RELEASE_URL:-}" ]; then
    from_release "${GATE_RELEASE_URL%/}"
  elif [ -n "${GATE_REPO:-}" ]; then
    git clone --quiet -- "$GATE_REPO" "$work/source" || fail "cannot clone $GATE_REPO"
    from_source "$work/source"
  elif [ -n "$RELEASE_URL" ]; then
    from_release "$RELEASE_URL"
  elif [ -f "$0" ] && [ -f "$checkout/lib/commands/hook.ts" ]; then
    from_source "$checkout"
  else
    fail "nothing to install from. Run this from a checkout, or set GATE_RELEASE_URL or GATE_REPO."
  fi

  put_in_place
  case ":$PATH:" in
    *":$bin:"*) ;;
    *) say "Add $bin to your PATH to call gate yourself. The agents do not need that." ;;
  esac
  "$bin/gate" install "$@"
}

# Only a script that arrived whole gets this far, and nothing that it starts can read the rest.
main "$@" </dev/null
