#!/bin/bash
# devices.sh tests the exact exports, the header's evaluator and the device engine without a GPU.
# `devices.sh gpu` runs the device engine's tests on a real one, and times it.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh

work=$PWD/target/devices
nvidia=$work/packages/nvidia
export STAND_IN=$work/stand_in NVIDIA=$nvidia

build_stand_in() {
    local flags=(-std=c++17 -O1 -Wall -Wextra -Werror -isystem "$nvidia/cuda_runtime/include"
        -isystem "$nvidia/cuda_nvrtc/include" "-DNVRTC_FOLDER=\"$nvidia/cuda_nvrtc/lib\""
        "-DWORK_FOLDER=\"$STAND_IN\"" "-DSHIM=\"$PWD/tests/devices/on_the_cpu.hpp\"")
    mkdir -p "$STAND_IN"
    g++ "${flags[@]}" -shared -fPIC -Wl,-soname,libcuda.so.1 tests/devices/driver.cpp -o "$STAND_IN/libcuda.so.1"
    g++ "${flags[@]}" -shared -fPIC tests/devices/nvrtc.cpp -o "$STAND_IN/libnvrtc.so.12"
    g++ "${flags[@]}" -DMAIN tests/devices/nvrtc.cpp -o "$STAND_IN/compile"
}

# cases ENGINES FILTER...: the usual cases, with these engines beside the CPU's.
cases() { HOTEXPR_ENGINES=$1 cargo test --quiet --lib --test checksum --test suite -- --include-ignored "${@:2}"; }

need libmpfr-dev cmake ninja-build g++ gfortran python3-dev pkg-config ocl-icd-opencl-dev
python_tools
[[ -d $nvidia ]] || target/venv/bin/pip install -q --disable-pip-version-check --target "$work/packages" \
    nvidia-cuda-nvrtc-cu12==12.9.86 nvidia-cuda-runtime-cu12==12.9.79

if [[ ${1:-} == gpu ]]; then
    export LD_LIBRARY_PATH=$nvidia/cuda_nvrtc/lib:${LD_LIBRARY_PATH:-}
    cases cuda committed_checksums conformance:: on_a_device
    [[ -d $work/venv ]] || python3 -m venv "$work/venv"
    "$work/venv/bin/pip" install -q --disable-pip-version-check . pytest cupy-cuda12x torch 'jax[cuda12]'
    target/venv/bin/pytest -q tests/bindings/long_devices.py -k in_place_from_cpp_on_cuda
    XLA_PYTHON_CLIENT_PREALLOCATE=false "$work/venv/bin/pytest" -q tests/devices/test_dlpack.py
    exec "$work/venv/bin/python" benchmarks/gpu.py
fi

need clang-19 pocl-opencl-icd libtrilinos-kokkos-dev
build_stand_in
# PoCL would otherwise spend most of the time vectorising each kernel.
export LD_LIBRARY_PATH=$STAND_IN POCL_CACHE_DIR=$work/pocl POCL_WORK_GROUP_METHOD=loops
if [[ ${HOTEXPR_CORPUS:-} ]]; then skip=(); else skip=(--skip on_the_corpus); fi
cases "" export::exact:: export::code::for_devices "${skip[@]}"
cases "gcc clang-19 header opencl" conformance:: &
cases "gcc clang-19 header opencl cuda" committed_checksums || { wait; exit 1; }
wait $!
cases opencl on_a_device &
HOTEXPR_SEEDS=60 cases cuda on_a_device || { wait; exit 1; }
wait $!
target/venv/bin/pytest -q tests/bindings/long_devices.py
