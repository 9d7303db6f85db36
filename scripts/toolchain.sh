# shellcheck shell=bash
# Finds a Rust that can build for other platforms. Source this from the root of the checkout.

target_folder=${CARGO_TARGET_DIR:-$PWD/target}
toolchain=${TEMPORA_TOOLCHAIN:-$target_folder/toolchain}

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
# Your own Rust serves if it has the targets, or rustup can add them. Otherwise the oldest one does.
use_targets() {
    has_targets rustc "$@" && return
    if ! has_targets "$toolchain/bin/rustc" "$@" && command -v rustup >/dev/null; then
        rustup target add "$@" && has_targets rustc "$@" && return
    fi
    use_oldest_rust "$@"
}

# use_oldest_rust TARGET...
#
# Puts conda-forge's build of the oldest Rust that the libraries support on the PATH.
use_oldest_rust() {
    if ! has_targets "$toolchain/bin/rustc" "$@"; then
        command -v micromamba >/dev/null || fail "Rust cannot build for $*. Install rustup, and run: rustup target add $*"
        local version=1.93.1 action=create target packages=()
        [[ ! -d $toolchain/conda-meta ]] || action=install
        for target; do packages+=("rust-std-$target=$version"); done
        echo "Installing Rust $version for $* in $toolchain" >&2
        micromamba "$action" --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge \
            "rust=$version" "${packages[@]}" >&2
    fi
    export PATH=$toolchain/bin:$PATH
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

# build_for_web PROFILE EXAMPLE FOLDER
#
# Builds an example for a browser, and puts it in the folder with its JavaScript.
build_for_web() {
    use_targets wasm32-unknown-unknown
    # Cargo would leave vectorising to a link-time optimisation, which is for size and does none.
    local flags="-C target-feature=+simd128 -C linker-plugin-lto=no"
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=$flags cargo build --locked --profile "$1" \
        --target wasm32-unknown-unknown -p tempora-examples --features web --example "$2"
    cargo run --quiet --locked --manifest-path scripts/bindgen/Cargo.toml --target-dir "$target_folder/bindgen" -- \
        "$target_folder/wasm32-unknown-unknown/$1/examples/$2.wasm" "$3"
}
