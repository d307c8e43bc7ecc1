# shellcheck shell=bash disable=SC2034,SC2119,SC2120
# What the scripts share; not each uses all of it. Messages go to standard error, so that the
# output of scripts/run is gfxocc's alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build/release

build_packages=(
  cmake ninja-build g++ clang-22 clang-tools-22 lld-22 llvm-22-dev
  libcli11-dev libfmt-dev libre2-dev libtomlplusplus-dev libboost1.81-dev
  libzstd-dev zlib1g-dev liblzma-dev libbz2-dev libarchive-dev libsqlite3-dev
  esbuild
)

say() { printf '%s\n' "$*" >&2; }

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

cores=$(getconf _NPROCESSORS_ONLN)
# Debian's Python is the one that sees Debian's modules.
python=python3
if is_debian_12; then python=/usr/bin/python3; fi

# Debian 12 has LLVM 22 only in its security archive, which a bare debootstrap root lacks. It lies
# beside the main one on Debian's mirrors. The arguments are the command that makes one root.
add_security_archive() {
  local mirror list=/etc/apt/sources.list.d/bookworm-security.list
  # shellcheck disable=SC2016 # The variable is apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
  say "Adding Debian's security archive, which has LLVM 22, in $list"
  echo "deb ${mirror%/}-security bookworm-security main" | "$@" tee "$list" >/dev/null
  "$@" apt-get update -qq --error-on=any >&2 </dev/null || {
    "$@" rm "$list"
    say "Your mirror lacks it. Add bookworm-security to apt's sources, then try again."
    return 1
  }
}

# Installs Debian packages that are missing. Other systems name theirs differently, so there the
# build is tried as it is, and CMake names what it cannot find.
install_packages() {
  is_debian_12 || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "Install these packages as root, then try again: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  apt-cache show llvm-22-dev &>/dev/null || add_security_archive "${as_root[@]}"
  # Boost's headers conflict with those of its other versions, which are not ours to remove.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >&2 </dev/null
}

# The build fetches the HTML report's plotting library with it. Debian's npm conflicts with a
# Node.js from elsewhere.
install_npm() { command -v npm >/dev/null || install_packages nodejs npm; }

# What the HTML report's checks, tests and benchmark need.
install_web_tools() {
  local lock=$root/web/package-lock.json
  install_npm
  install_packages chromium firefox-esr
  [[ $root/web/node_modules/.package-lock.json -nt $lock ]] ||
    npm --prefix "$root/web" ci --ignore-scripts --no-audit --no-fund >&2
}

# Arguments go to CMake.
configure() {
  local compilers=()
  # Clang is the quicker with LLVM's headers, and clang-tidy can read its precompiled ones.
  if [[ ! -f $build/CMakeCache.txt && -z ${CXX-} ]] && command -v clang++-22 >/dev/null; then
    # scripts/test wants warnings as errors, and to change a flag later would rebuild everything.
    compilers=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
    if is_debian_12; then compilers+=(-DGFXOCC_WERROR=ON); fi
  fi
  cmake -S "$root" --preset release --log-level=WARNING "${compilers[@]}" "$@" >&2 || {
    say "gfxocc needs what these Debian packages provide: ${build_packages[*]} npm"
    return 1
  }
}

# Builds a target of a preset other than release. Those compile their files in batches.
build_preset() {
  cmake -S "$root" --preset "$1" --log-level=WARNING
  cmake --build "$root/build/$1" --parallel "$cores" --target "$2" || {
    say "If a name is redefined or ambiguous only here, two files of a batch clash. Rename it, or"
    say "move one of them to another batch in cmake/batches.txt."
    return 1
  }
}

build_program() {
  install_packages "${build_packages[@]}"
  install_npm
  [[ -f $build/build.ninja ]] || configure
  if [[ $(ninja -C "$build" -n gfxocc 2>&1) != *'no work to do'* ]]; then
    say "Building gfxocc"
    cmake --build "$build" --target gfxocc --parallel "$cores" >&2 </dev/null
  fi
}
