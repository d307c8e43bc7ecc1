# `gfxocc --complete` prints "files" or "words", then a candidate and its help on each line.
function __gfxocc_answer
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    command -q $words[1]; and $words[1] --complete $words[2..] "$current" 2>/dev/null
end

complete -c gfxocc --no-files --arguments '(__gfxocc_answer)[2..]'
complete -c gfxocc --force-files --condition 'contains files (__gfxocc_answer)[1]'
