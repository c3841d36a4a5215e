# shellcheck shell=bash
# What the scripts here share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${XDG_CACHE_HOME:-$HOME/.cache}/judge-ci
rust=$tools/cross-1.96.0
wheel_packer=$tools/wheel-1
mkdir -p "$tools"
# Each build here is a clean one, and none is debugged.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

# Makes a folder with a command, unless that has succeeded before.
once() {
  [[ -e $1/installed ]] || { "${@:2}" && touch "$1/installed"; }
}

conda() { micromamba create -q -y -c conda-forge -p "$@"; }

install_cross_compiler() {
  once "$rust" conda "$rust" rust{,-src,-std-aarch64-apple-darwin}=1.96.0
}

install_wheel_packer() {
  once "$wheel_packer" python3 -m pip install --quiet --no-compile --target "$wheel_packer" -r "$root/.ci/wheel-requirements.txt"
}

# Runs a cargo command for another system.
cross() {
  install_cross_compiler
  PATH=$rust/bin:$PATH RUSTFLAGS='-D warnings' \
    cargo "$1" --manifest-path "$root/Cargo.toml" --locked --target-dir "$root/target/cross" "${@:2}"
}
