# Completes the commands and flags that `tickwise --help` lists, and otherwise file names.
_tickwise() {
  local word=${COMP_WORDS[COMP_CWORD]} program=${1/#\~/$HOME} known=
  if ((COMP_CWORD == 1)); then
    known="--help --version $("$program" --help | sed -n '/^COMMANDS:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p')"
  elif [[ $word == -* && " ${COMP_WORDS[*]:0:COMP_CWORD} " != *' -- '* ]]; then
    known=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -En 's/^ {2,10}(-., +)?(--[a-z0-9-]+).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$known" -- "$word")
}
complete -o default -F _tickwise tickwise
