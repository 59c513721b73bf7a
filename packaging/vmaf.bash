# shellcheck shell=bash
# Completion for vmaf. Flags, metrics and models are read from its help, so they match the installed build.

_vmaf_words() {
  local program=$1 previous=$2 word=$3
  case $previous in
    --backend) echo auto cpu cuda vulkan sycl hip metal ;;
    --feature | --metric) "$program" --help | sed -n '/^Metrics/,$s/^\([a-z0-9_]*\): .*/\1/p' ;;
    -m | --model) "$program" --help | sed -n 's/^  \(vmaf_[^ ]*\).*/version=\1/p; $a auto' ;;
    *)
      if [[ $word == -* ]]; then
        local help=("$program" --help)
        [[ ${COMP_WORDS[1]} != parity ]] || help=("$program" parity --help)
        "${help[@]}" | grep -oE -e '--[a-z][a-z0-9_-]*' | sort -u
      elif ((COMP_CWORD == 1)); then
        echo merge parity
      fi
      ;;
  esac
}

_vmaf() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 typed=''
  # Bash splits "version=NAME" at the equals sign, and replaces only what follows it.
  if [[ ${COMP_LINE:0:COMP_POINT} =~ \ (-m|--model)\ +version=[^\ :]*$ ]]; then previous=-m typed=version=; fi
  mapfile -t COMPREPLY < <(compgen -W "$(_vmaf_words "$program" "$previous" "$word")" -- "$typed$word")
  COMPREPLY=("${COMPREPLY[@]#"$typed"}")
}

complete -o default -F _vmaf vmaf
