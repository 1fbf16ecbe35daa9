# Shared by the scripts. Sourcing it moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(g++ cmake ninja-build ccache libhwy-dev libtbb-dev libqhull-dev libassimp-dev
  libfast-float-dev libcli11-dev nlohmann-json3-dev libfmt-dev libpugixml-dev libzip-dev
  libdraco-dev libicu-dev liblz4-dev liblzma-dev libmeshoptimizer-dev zlib1g-dev
  libjs-three)
test_packages=(libgtest-dev libgmp-dev libeigen3-dev python3-dev python3-venv)

clang_packages=(clang-19 libclang-rt-19-dev llvm-19)
python_build_packages=('scikit-build-core>=1.0' 'nanobind>=3.1,<4' 'numpy>=2')
# The wheels of ipctk 1.6.1 for Python 3.12 and 3.13 crash on a CPU without AVX-512.
python_test_packages=(pytest hypothesis scipy trimesh 'dask[array,distributed]' cascadio
  ifcopenshell coacd ompl ipctk==1.6.0 python-fcl)
robot_packages=(pin==4.1.0 example-robot-data==6.0.0)

# Installs those of the named Debian packages that are missing. Elsewhere it only lists them.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of:" >&2
    echo "  $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qqy --no-install-recommends "${missing[@]}" >/dev/null
}

conda_installer() { command -v micromamba || command -v mamba || command -v conda; }

# use_conda FOLDER [PACKAGE...] makes the environment of environment.yml, and builds in it from now.
use_conda() {
  local prefix=$PWD/$1 packages installer
  # shellcheck disable=SC2207
  packages=($(sed -n '/^dependencies:/,$s/^  - //p' environment.yml | tr -d ' ') "${@:2}")
  if [[ $(cat "$prefix/abut-packages" 2>/dev/null) != "${packages[*]}" ]]; then
    installer=$(conda_installer) || { echo "Install micromamba, mamba or conda." >&2 && return 1; }
    echo "Making $1 from environment.yml" >&2
    rm -rf "$prefix"
    "$installer" create -qy -p "$prefix" --override-channels -c conda-forge "${packages[@]}"
    echo "${packages[*]}" >"$prefix/abut-packages"
  fi
  export PATH=$prefix/bin:$PATH CONDA_PREFIX=$prefix CMAKE_PREFIX_PATH=$prefix
  set +u
  # shellcheck disable=SC1090
  for script in "$prefix"/etc/conda/activate.d/*.sh; do [[ ! -f $script ]] || source "$script"; done
  set -u
}

# Whether the named packages are installed or can be, in versions that will do. Those are Debian
# 12's or later, and Highway is the last that older systems lack.
apt_will_do() {
  command -v apt-get >/dev/null || return 1
  if dpkg-query -s "$@" &>/dev/null; then :
  elif ((EUID == 0)); then apt-get update -qq
  else command -v sudo >/dev/null && sudo apt-get update -qq || return 1
  fi
  apt-get install -sqq "$@" &>/dev/null && dpkg --compare-versions \
    "$(LC_ALL=C apt-cache policy libhwy-dev | sed -n 's/ *Candidate: //p')" ge 1.0.3
}

# Installs the named Debian packages, or what stands for them on conda-forge. $ABUT_PACKAGES may
# choose: apt, conda, or none. With none, CMake fetches the libraries that it cannot find.
need_libraries() {
  if [[ -z ${ABUT_PACKAGES:-} ]]; then
    ABUT_PACKAGES=none
    if apt_will_do "$@"; then ABUT_PACKAGES=apt; elif conda_installer >/dev/null; then ABUT_PACKAGES=conda; fi
  fi
  case $ABUT_PACKAGES in
    apt) need_packages "$@" ;;
    conda) use_conda build/conda ;;
    none) echo "Building with the compiler, CMake, Ninja and libraries that are installed." >&2 ;;
    *) echo "ABUT_PACKAGES is $ABUT_PACKAGES, and must be apt, conda or none." >&2 && return 1 ;;
  esac
}

cores=$(getconf _NPROCESSORS_ONLN)

use_ccache() {
  if command -v ccache >/dev/null; then export CMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER=ccache; fi
  # Where no locale is set, Python sets one, and the builds that pip starts would miss the cache.
  export CCACHE_SLOPPINESS=locale
}

configure() {
  use_ccache
  cmake --preset "$@" --no-warn-unused-cli >/dev/null
}

# build PRESET [TARGET...]
build() {
  configure "$1"
  cmake --build --preset "$1" -j "$cores" -- "${@:2}"
}

# Runs a command with no random layout of memory, which sanitizers need on recent kernels.
with_fixed_layout() {
  if setarch "$(uname -m)" -R true 2>/dev/null; then setarch "$(uname -m)" -R "$@"; else "$@"; fi
}

# Makes build/venv, with the named PyPI packages, and puts it first on the PATH.
need_python() {
  [[ -x build/venv/bin/python ]] || python3 -m venv build/venv
  export PATH=$PWD/build/venv/bin:$PATH
  pip install --quiet --disable-pip-version-check "$@"
}

# Generates the hard convex cases, unless they are newer than their generator.
need_cases() {
  local generator=tests/narrow/cases/generate.py
  local newer
  if newer=$(find "${generator%/*}" -name "*.py" -newer build/cases.jsonl 2>/dev/null); then
    [[ -n $newer ]] || return 0
  fi
  need_python numpy
  python "$generator" --seed 1 --count 1800 >build/cases.part
  mv build/cases.part build/cases.jsonl
}

# Installs the libraries that abut is measured against: some from Debian, the rest from
# conda-forge into $PEERS.
need_peers() {
  need_packages libfcl-dev libccd-dev libbullet-dev libcgal-dev libcgal-demo libeigen3-dev
  export PEERS=${PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/abut-peers}
  local missing=() package verb=create
  for package in libcoal=3.0.2 embree=4.4.1 jolt-physics=5.5.0 eigen=3.4 libboost-headers numpy \
    actionlint; do
    compgen -G "$PEERS/conda-meta/${package/=/-}*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  local installer
  installer=$(conda_installer) || {
    echo "Coal, Jolt and Embree come from conda-forge: install micromamba, mamba or conda." >&2
    return 1
  }
  [[ ! -d $PEERS/conda-meta ]] || verb=install
  "$installer" "$verb" -qy -p "$PEERS" --override-channels -c conda-forge "${missing[@]}"
}
