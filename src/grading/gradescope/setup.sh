#!/usr/bin/env bash
# Gradescope runs this once, as root and with the network. It builds all that grading needs.
set -euo pipefail
umask 022

root=${AUTOGRADER_ROOT:-/autograder}
home=$root/patience
source "$root/source/settings.sh"

# Everything but `private` must be readable by the user that students' code may run as.
mkdir -p "$home/private"
chmod 700 "$home/private"
export CARGO_HOME=${CARGO_HOME:-$home/cargo}
export PATIENCE_CACHE=${PATIENCE_CACHE:-$home/cache}
export PATH=$home/rust/bin:$PATH

if ! command -v cc >/dev/null || ! command -v curl >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates curl gcc libc6-dev
fi

if [ ! -x "$home/rust/bin/rustc" ]; then
    export RUSTUP_HOME=$home/rustup
    # With one thread, rustup unpacks in little memory.
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
        RUSTUP_IO_THREADS=1 sh -s -- -y --no-modify-path --profile minimal \
            --default-toolchain "$rust_version"
    ln -sfn "$("$CARGO_HOME/bin/rustc" --print sysroot)" "$home/rust"
fi

# One job, unoptimised, to need little memory. Grading spends its time in the compiler anyway.
CARGO_INCREMENTAL=0 cargo install --path "$root/source/program" --locked --debug --force --jobs 1 \
    --config profile.dev.debug=false --config profile.dev.package.patience.debug=false \
    --config profile.dev.package.patience.codegen-units=256 \
    --root "$home/private" --target-dir "$home/private/build"
rm -rf "$home/private/build"

# Builds the tests' dependencies, warms the cache, and fails unless the reference gets full marks.
rehearse() {
    "$home/private/bin/patience" autograde --course "$root/source/course" --root "$root" \
        --rehearse "${options[@]}" "$@"
}
rehearse
# The machines that grade may lack Landlock, even if this one has it.
rehearse --without-landlock
