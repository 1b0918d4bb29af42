# Sourced by ./dev: installs the tools of the long export tests under target/export.
# Debian has no Julia, Stan or nvcc, so those come from conda-forge.

need libmpfr-dev gfortran octave texlive-latex-base \
    libegl-dev libgl-dev libgl1-mesa-dri python3-venv
export_tools=$PWD/target/export

from_conda "$export_tools/julia" 'julia=1.12'
# Only the Stan compiler is used, so it needs no C++ toolchain.
from_conda "$export_tools/stan" --no-deps 'cmdstan=2.39'
from_conda "$export_tools/cuda" --no-deps cuda-{nvcc-tools,nvvm-tools,nvvm-impl}=12.9 \
    cuda-{nvcc-dev,crt-dev,cudart-dev,cccl}_linux-64=12.9
# The package that makes this link would bring a whole C++ toolchain.
ln -sfn ../../nvvm "$export_tools/cuda/targets/x86_64-linux/nvvm"
if [[ ! -d $export_tools/node_modules/mermaid ]]; then
    command -v npm >/dev/null || need npm
    npm install --silent --prefix "$export_tools" mermaid@11 jsdom@26
fi
[[ -d $export_tools/venv ]] || python3 -m venv "$export_tools/venv"
"$export_tools/venv/bin/pip" install -q --disable-pip-version-check moderngl==5.12.0
export EXPORT_TOOLS=$export_tools
