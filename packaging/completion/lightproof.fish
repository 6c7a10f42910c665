# The program itself says what may come next: see src/cli/completion.h.

function __lightproof_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l lines ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
    string join \n -- $lines[2..]
    switch "$lines[1]"
        case files
            complete -C "'' $typed" # a command that fish does not know gets file names
        case folders
            __fish_complete_directories "$typed"
    end
end

complete -c lightproof -f -a '(__lightproof_complete)'
