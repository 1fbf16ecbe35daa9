# For scripts/port: other systems' libraries, sources and whole roots, all from Debian's archive.

debian_archive() {
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# Downloads Debian 13's archives of the libraries that CMake fetches, for it to use in their place.
need_archives() {
  export ABUT_ARCHIVES=$PWD/build/archives
  [[ ! -d $ABUT_ARCHIVES ]] || return 0
  local work=$ABUT_ARCHIVES.part
  mkdir -p "$work"/apt/{lists/partial,none}
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_archive) trixie main" >"$work/apt/list"
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$work/apt/list" -o Dir::Etc::SourceParts="$work/apt/none"
    -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" source --download-only --only-source cli11 fast-float fmtlib gmp googletest \
    highway icu libzip lz4 meshoptimizer nlohmann-json3 pugixml qhull xz-utils zlib)
  rm -r "$work/apt" "$work"/*.dsc "$work"/*.debian.*
  mv "$work" "$ABUT_ARCHIVES"
}

# Unpacks the Arm libraries into a folder, since some cannot be installed beside the host's.
need_arm_root() {
  need_packages g++-aarch64-linux-gnu qemu-user mmdebstrap
  local root=$PWD/build/aarch64-root libraries link
  [[ ! -d $root ]] || return 0
  libraries=$(printf '%s\n' "${build_packages[@]}" libgtest-dev libgmp-dev libeigen3-dev | grep -e -dev | paste -sd,)
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' | sort -u >build/aarch64.list
  mmdebstrap --variant=extract --arch=arm64 --skip=check/qemu --include="$libraries" '' "$root.part" build/aarch64.list
  # Some links and CMake packages name their files from the top.
  find "$root.part/usr/lib" -type l -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
  find "$root.part/usr" -name '*.cmake' -exec sed -i -E "s|([\";:])/usr([/\"])|\1$root/usr\2|g" {} +
  mv "$root.part" "$root"
}

# Builds GMP, which the tests' oracles need, for Windows. Its C++ classes are all in their header.
need_windows_root() {
  need_packages g++-mingw-w64-x86-64-posix lld-19 m4 make wine wine64
  export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  local root=$PWD/build/windows-root
  # Wine's services would hold on to the output of the test that starts them.
  mkdir -p "$WINEPREFIX"
  trap 'wineserver -k' EXIT
  { wineserver -p && wineboot --init; } </dev/null &>/dev/null || true
  [[ ! -f $root/include/gmpxx.h ]] || return 0
  mkdir -p "$root/source/doc"
  (
    cd "$root/source"
    tar xf "$ABUT_ARCHIVES"/gmp_*.orig.tar.xz --strip-components=1
    echo 'all install:' >doc/Makefile.in # Debian leaves out the manual
    ./configure -q --host=x86_64-w64-mingw32 --disable-assembly --disable-shared --prefix="$root"
    make -s -j "$cores" install
    cp gmpxx.h "$root/include"
  ) >/dev/null
}

# new_root SUITE PACKAGES makes a minimal Debian in build/root, with a clone of the last commit in
# /abut. It reaches packages as this machine does.
new_root() {
  need_packages mmdebstrap git
  rm -rf --one-file-system build/root
  mmdebstrap --quiet --variant=minbase --include="ca-certificates,$2" "$1" build/root "$(debian_archive)"
  local file
  for file in /etc/hosts /etc/pip.conf /etc/ssl/certs/ca-certificates.crt; do
    [[ ! -f $file ]] || cp "$file" "build/root$file"
  done
  git clone -q . build/root/abut
}

# Runs a line of bash in that root, in which the public data is /shared.
in_root() {
  # shellcheck disable=SC2016
  unshare --mount bash -ec '
    for folder in dev proc; do mount --rbind /$folder build/root/$folder; done
    if [[ -d $1 ]]; then mkdir -p build/root/shared && mount --bind -o ro "$1" build/root/shared; fi
    exec chroot build/root env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 \
      PIP_CERT=/etc/ssl/certs/ca-certificates.crt bash -ec "$2"' bash "${ABUT_DATA:-../shared}" "$1"
}
