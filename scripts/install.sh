# shellcheck shell=bash
# How the scripts install packages of Debian and conda-forge. Source it after common.sh.

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    die "this needs root, and there is no sudo: $*"
  fi
}

update_package_lists() {
  [[ ${lists_updated:-} ]] || as_root apt-get -qq update
  lists_updated=yes
}

install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "${missing[@]}"
}

# install_conda_packages FOLDER PACKAGE...
install_conda_packages() {
  local folder=$1 run=()
  shift
  if cmp -s <(echo "$*") "$folder/installed.txt"; then return 0; fi
  have micromamba || die "$* must come from conda-forge; install micromamba and run this again"
  say "installing $* from conda-forge in $folder"
  mkdir -p "${folder%/*}" 2>/dev/null && [[ -w ${folder%/*} ]] || run=(as_root)
  "${run[@]}" rm -rf "$folder"
  "${run[@]}" "$(command -v micromamba)" create --quiet --yes --override-channels --channel conda-forge \
    --prefix "$folder" "$@" >/dev/null
  echo "$*" | "${run[@]}" tee "$folder/installed.txt" >/dev/null
}
