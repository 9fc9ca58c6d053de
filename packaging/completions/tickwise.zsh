#compdef tickwise
# Completes the commands and flags that `tickwise --help` lists, and otherwise file names.
local program=${~words[1]}
if ((CURRENT == 2)); then
  compadd -- --help --version $($program --help | sed -n '/^COMMANDS:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p')
elif [[ $PREFIX == -* ]] && ((${words[(i)--]} >= CURRENT)); then
  compadd -- $($program $words[2] --help 2>/dev/null | sed -En 's/^ {2,10}(-., +)?(--[a-z0-9-]+).*/\2/p')
else
  _files
fi
