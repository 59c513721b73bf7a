# shellcheck shell=bash disable=SC2034,SC2154 # the scripts use and set some of these variables
# What the scripts that build and check FFmpeg share. Source it after common.sh.
# Downloads are kept in LOCKSTEP_FFMPEG_CACHE. LOCKSTEP_FFMPEG_SOURCE names a source archive to use instead of Debian's.

cache=${LOCKSTEP_FFMPEG_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/lockstep/ffmpeg}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Takes a folder for FFmpeg's source, and installs the build beside it: use_folder FOLDER
use_folder() {
  [[ -f $build/lib/libvmaf.so.3 ]] || die "there is no $build/lib/libvmaf.so.3; build first, as scripts/test does"
  "$root/scripts/setup" ffmpeg
  mkdir -p "$1"
  folder=$(realpath "$1")
  prefix=$folder/prefix
  exec {lock}>"$folder/lock"
  flock "$lock"
  cmake --install "$build" --prefix "$prefix" >/dev/null
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}

# Prints the path of the archive: 8.1 if Debian has it, else the newest 8.x, else that of Debian 13.
download_source() {
  local versions version
  private_apt_init "$scratch/apt" trixie sid >&2 || say "not every list of Debian's sources could be read"
  versions=$(private_apt apt-cache showsrc --only-source ffmpeg | sed -n 's/^Version: //p' | sort -rV)
  for version in $(grep -E '^[0-9]+:8\.1[.-]' <<<"$versions") $(grep -E '^[0-9]+:8\.' <<<"$versions") ''; do
    if (cd "$scratch" && private_apt apt-get -qq source --download-only "ffmpeg${version:+=}${version:-/trixie}" >&2); then
      [[ $version == *:8.1[.-]* ]] || say "FFmpeg 8.1 is not to be had from Debian; taking ${version:-that of Debian 13}"
      ls "$scratch"/ffmpeg_*.orig.tar.xz
      return 0
    fi
    rm -f "$scratch"/ffmpeg_*
  done
  die "Debian gave no source of FFmpeg; name an archive in LOCKSTEP_FFMPEG_SOURCE"
}

# Sets $archive, and downloads it the first time.
find_archive() {
  archive=${LOCKSTEP_FFMPEG_SOURCE:-$cache/ffmpeg.tar.xz}
  [[ ! -f $archive ]] || return 0
  [[ ! ${LOCKSTEP_FFMPEG_SOURCE:-} ]] || die "LOCKSTEP_FFMPEG_SOURCE names $archive, which is not there"
  local downloaded
  say "fetching FFmpeg's source package from Debian"
  downloaded=$(download_source)
  mkdir -p "$cache"
  mv "$downloaded" "$archive.$$"
  mv "$archive.$$" "$archive"
}

unpack_source() {
  find_archive
  if cmp -s <(sha256sum <"$archive") "$folder/unpacked"; then return 0; fi
  [[ ! -e $folder/source || -f $folder/unpacked ]] || die "$folder/source is in the way; name another folder"
  : >"$folder/unpacked"
  rm -rf "$folder/source"
  mkdir "$folder/source"
  tar -xf "$archive" -C "$folder/source" --strip-components=1 --no-same-owner
  sha256sum <"$archive" >"$folder/unpacked"
}

# What FFmpeg's configure needs for the decoding module, apart from formats and codecs, and for each way of decoding on a GPU.
decoding_flags=(--disable-{everything,autodetect,doc,network,debug,programs,avdevice,swresample} --enable-pic --optflags=-O2
  --enable-filter={bwdif,crop,decimate,fieldmatch,format,hflip,rotate,scale,transpose,vflip})
nvdec_flags=(--enable-{ffnvcodec,cuda,nvdec} --enable-hwaccel={h264,hevc,vp9,av1,mpeg2}_nvdec)
vulkan_video_flags=(--enable-vulkan --enable-hwaccel={h264,hevc,vp9,av1}_vulkan)

# FFmpeg asks no GPU whether a picture was damaged, and puts all Vulkan sessions on the same two queues:
# patch_for_decoding SOURCE-FOLDER
patch_for_decoding() {
  if grep -q AV_LOCKSTEP_DECODING_PATCH "$1/libavcodec/avcodec.h"; then return 0; fi
  local apply=(patch -s -p1 --no-backup-if-mismatch -d "$1" -i "$root/ffmpeg/decoding.patch")
  "${apply[@]}" --dry-run || die "ffmpeg/decoding.patch is for FFmpeg 8.1; name such an archive in LOCKSTEP_FFMPEG_SOURCE"
  "${apply[@]}"
}

remove_filters() (
  cd "$folder/source" || exit
  [[ ! -f applied.patch ]] || { patch -s -p1 -R <applied.patch && rm applied.patch; }
)

# Only the files that this changes are compiled again.
add_filters() (
  cd "$folder/source" || exit
  [[ $(<RELEASE) == 8.1* ]] || die "the filters are for FFmpeg 8.1, not $(<RELEASE); name an archive in LOCKSTEP_FFMPEG_SOURCE"
  install --compare -m 644 "$root"/ffmpeg/*.[ch] libavfilter
  if cmp -s "$root/ffmpeg/filters.patch" applied.patch; then return 0; fi
  remove_filters
  patch -s -p1 --dry-run <"$root/ffmpeg/filters.patch" || die "ffmpeg/filters.patch does not fit FFmpeg $(<RELEASE)"
  patch -s -p1 --no-backup-if-mismatch <"$root/ffmpeg/filters.patch"
  cp "$root/ffmpeg/filters.patch" applied.patch
)

# build_ffmpeg CONFIGURE-ARGUMENT...
build_ffmpeg() (
  local flags=("$@" --enable-{libvmaf,vulkan} "--extra-ldflags=-Wl,-rpath,$prefix/lib") wanted
  cd "$folder/source" || exit
  if [[ -d $toolchains/headers ]]; then
    flags+=("--extra-cflags=-I$toolchains/headers/include" --enable-{ffnvcodec,cuda})
    PKG_CONFIG_PATH+=:$toolchains/headers/lib/pkgconfig
  fi
  wanted="${flags[*]} $(sha256sum <configure) $(ls "$prefix/include/libvmaf")"
  if ! cmp -s <(echo "$wanted") configured; then
    say "building FFmpeg $(<RELEASE) in $folder, where later runs find it"
    ./configure "${flags[@]}" >configure.log || die "FFmpeg's configure failed: $(<configure.log)"
    echo "$wanted" >configured
  fi
  make -j "$cores" ffmpeg >make.log 2>&1 || die "FFmpeg did not build: $(tail -n 20 make.log)"
)
