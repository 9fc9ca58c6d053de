# Completes the commands and flags that `tickwise --help` lists, and otherwise file names.
function __tickwise_flags
    set -l words (commandline -opc)
    string match -q -- '-*' (commandline -ct); and not contains -- -- $words; or return
    tickwise $words[2] --help 2>/dev/null | sed -En 's/^ {2,10}(-., +)?(--[a-z0-9-]+).*/\2/p'
end

function __tickwise_commands
    tickwise --help | sed -n '/^COMMANDS:/,/^$/s/^  \([a-z][a-z]*\)  */\1\t/p'
end

complete -c tickwise -n __fish_use_subcommand -f -a '(__tickwise_commands)'
complete -c tickwise -a '(__tickwise_flags)'
