# shellcheck shell=bash
# Finds a Rust that can build for other platforms. Source this from the root of the checkout.

target_folder=${CARGO_TARGET_DIR:-$PWD/target}

fail() {
    echo "$*" >&2
    exit 1
}

# has_targets RUSTC TARGET...
has_targets() {
    local target
    for target in "${@:2}"; do
        [[ -d $("$1" --print target-libdir --target "$target" 2>/dev/null) ]] || return
    done
}

# use_targets TARGET...
#
# Your own Rust serves if it has the targets, or rustup can add them. Otherwise conda-forge's build of
# the oldest Rust that Tempora supports goes into $TEMPORA_TOOLCHAIN, or target/toolchain, and on the PATH.
use_targets() {
    local prefix=${TEMPORA_TOOLCHAIN:-$target_folder/toolchain} version=1.93.1
    has_targets rustc "$@" && return
    if ! has_targets "$prefix/bin/rustc" "$@"; then
        command -v rustup >/dev/null && rustup target add "$@" && has_targets rustc "$@" && return
        command -v micromamba >/dev/null || fail "Rust cannot build for $*. Install rustup, and run: rustup target add $*"
        local action=create target packages=("rust=$version")
        [[ ! -d $prefix/conda-meta ]] || action=install
        for target; do packages+=("rust-std-$target=$version"); done
        echo "Installing Rust $version for $* in $prefix" >&2
        micromamba "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2
    fi
    export PATH=$prefix/bin:$PATH
}

# need PROGRAM DEBIAN_PACKAGE...
#
# Installs the packages if the program is missing and that needs no password. Otherwise says what to install.
need() {
    command -v "$1" >/dev/null && return
    local sudo=()
    ((EUID == 0)) || sudo=(sudo --non-interactive)
    if ! command -v apt-get >/dev/null || ! "${sudo[@]}" true 2>/dev/null; then
        fail "$1 is missing. On Debian: sudo apt-get install ${*:2}"
    fi
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${@:2}" >&2
}

# build_for_web EXAMPLE...
build_for_web() {
    use_targets wasm32-unknown-unknown
    # Cargo would leave vectorising to the link, which is for size and does none.
    local flags="-C target-feature=+simd128 -C linker-plugin-lto=no"
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=$flags cargo build --locked --profile web \
        --target wasm32-unknown-unknown -p tempora-examples --features web "${@/#/--example=}"
}

# run_bindgen EXAMPLE FOLDER
#
# Puts an example that has been built for the web in the folder, with its JavaScript.
run_bindgen() {
    cargo run --quiet --locked --manifest-path scripts/bindgen/Cargo.toml --target-dir "$target_folder/bindgen" -- \
        "$target_folder/wasm32-unknown-unknown/web/examples/$1.wasm" "$2"
}
