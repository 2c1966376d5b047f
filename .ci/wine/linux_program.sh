# The Linux half of linux_program.c. Its arguments: the stem of the streams' files, and a command.
# It turns paths on drive C: into those of Linux, and writes them back as Git for Windows does.
set -o pipefail
drive="$WINEPREFIX/drive_c"

words=("${@//\\//}")
words=("${words[@]//"file:///C:/"/"file://C:/"}")
words=("${words[@]//"C:/"/"$drive/"}")
words=("${words[@]/%=nul/=/dev/null}")

stem=${words[0]}
"${words[@]:1}" <"$stem.in" 2>"$stem.error" |
    sed "s|file://$drive|file:///C:|g; s|$drive|C:|g" >"$stem.out"
