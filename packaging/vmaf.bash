# shellcheck shell=bash
# Completion for vmaf. Subcommands, flags, metrics and models are read from its help, so they match the installed build.

_vmaf_metrics() { "$1" help metrics | sed -n '/^Metrics:/,$s/^  \([a-z0-9_]\{1,\}\).*/\1/p'; }
_vmaf_subcommands() { "$1" --help | sed -n '/^Subcommands/,/^$/s/^  vmaf \([a-z]*\).*/\1/p'; }
_vmaf_topics() { "$1" --help | sed -n 's/^  vmaf help \([a-z]*\).*/\1/p'; }

# Prints the flags of the subcommand that the line starts with, or else those of scoring.
_vmaf_flags() {
  local topic=all
  if _vmaf_subcommands "$1" | grep -qxF -e "${COMP_WORDS[1]}"; then topic=${COMP_WORDS[1]}; fi
  "$1" help "$topic" | sed -n 's/^  \(-.,\|   \) \(--[a-z0-9_-]*\).*/\2/p'
}

_vmaf_words() {
  local program=$1 previous=$2 word=$3
  case $previous in
    --backend) echo auto cpu cuda vulkan sycl hip metal ;;
    --feature | --metric) _vmaf_metrics "$program" ;;
    -m | --model) "$program" help models | sed -n 's/^  \(vmaf_[^ ]*\).*/version=\1/p; $a auto' ;;
    help) _vmaf_topics "$program" && _vmaf_subcommands "$program" && _vmaf_metrics "$program" ;;
    *)
      if [[ $word == -* ]]; then
        _vmaf_flags "$program"
      elif ((COMP_CWORD == 1)); then
        _vmaf_subcommands "$program" && echo help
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
