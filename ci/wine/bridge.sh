# shellcheck shell=bash
# Usage: bash bridge.sh FOLDER
#
# Runs the command that bridge.c has left in FOLDER. Wine's drive Z: is the root of this machine.

# to_linux WORD sets $word to WORD, as a Linux path if it is a path on Z:.
to_linux() {
  word=$1
  [[ $word != [Zz]:[\\/]* ]] || { word=${word:2} && word=${word//\\//}; }
}

to_linux "$1"
folder=$word
mapfile -d '' words <"$folder/words"
name=${words[0]##*[\\/]}
name=${name%.exe}
[[ $name != clang* && $name != llvm-* ]] || name+=-$LLVM_VERSION

arguments=()
for word in "${words[@]:1}"; do
  to_linux "$word"
  arguments+=("$word")
done
PATH=$WINE_BRIDGE_PATH "$name" "${arguments[@]}" <"$folder/input" >"$folder/output" 2>"$folder/errors"
echo $? >"$folder/ending"
mv "$folder/ending" "$folder/status"
