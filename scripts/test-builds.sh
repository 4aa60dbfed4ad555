#!/usr/bin/env bash
# Usage: test-builds.sh [FOLDER [BUILD...]]
# Tests other builds, all without CUDA, in FOLDER (build/other by default):
#   address  the C tests and the fuzzers' seeds, by Clang, with the address and undefined sanitizers
#   thread   many callers, the thread pool and the command line, with the thread sanitizer
#   neon     cross-built and emulated; its results must have the bits of the address build's
set -euo pipefail
cd "$(dirname "$0")/.."
folder=${1:-build/other}
builds=("${@:2}")
((${#builds[@]})) || builds=(address thread neon)
llvm=${LLVM:-14}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs

"${INSTALL_PACKAGES:-scripts/install-packages.sh}" build-essential cmake ninja-build pkg-config \
    libcmocka-dev libjpeg-dev libpng-dev libyaml-dev ffmpeg "clang-$llvm" "libclang-rt-$llvm-dev" \
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

configure() {
    cmake -S . -B "$folder/$1" -G Ninja --log-level=WARNING -DPIXELPAIR_CUDA=OFF \
        -DPIXELPAIR_WERROR=ON "${@:2}"
}

configure_sanitized() {
    configure "$1" -DCMAKE_C_COMPILER="clang-$llvm" -DCMAKE_BUILD_TYPE=Checked \
        -DCMAKE_C_FLAGS="-O1 -gline-tables-only" -DPIXELPAIR_TESTS=ON -DPIXELPAIR_SANITIZE="$2" \
        -DPIXELPAIR_ISAS="$3"
}

test_address() {
    configure_sanitized address address,undefined avx2
    cmake --build "$folder/address"
    ctest --test-dir "$folder/address" --parallel "$jobs" --output-on-failure -E cuda
}

test_thread() {
    configure_sanitized thread thread ""
    cmake --build "$folder/thread" --target test_load pixelpair_cli
    "$folder/thread/bin/test_load" cpu

    local clips=$folder/thread/clips out=$folder/thread/out program=$folder/thread/bin/pixelpair
    rm -rf "$clips" "$out"
    mkdir -p "$clips/frames"
    ffmpeg -nostdin -loglevel error -f lavfi -i testsrc=size=48x32:duration=0.5 \
        "file:$clips/video.mp4" "file:$clips/frames/%d.png"
    "$program" flow "$clips" -o "$out/flow" --threads 4 --jobs 2 --picture png
    "$program" jpeg "$clips/frames" -o "$out/jpeg" --threads 4
}

# The program is compiled by hand, as the other tests need libraries built for Arm.
test_neon() {
    local trials=24 compiler=aarch64-linux-gnu-gcc
    configure neon -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER=$compiler -DPIXELPAIR_TOOLS=OFF
    cmake --build "$folder/neon"
    $compiler -O2 -ffp-contract=off -static -Iinclude -Itests -o "$folder/neon/digests" \
        tests/robust/{digests,calls,operations,toolkit}.c tests/support/samples.c \
        "$folder/neon/src/libpixelpair.a" -lm -pthread
    "$folder/address/bin/digests" avx2 $trials >"$folder/x86.txt"
    qemu-aarch64 "$folder/neon/digests" neon $trials >"$folder/neon.txt"
    diff "$folder/x86.txt" "$folder/neon.txt"
    echo "NEON has the bits of x86 in $(wc -l <"$folder/neon.txt") calls"
}

for build in "${builds[@]}"; do
    "test_$build"
done
