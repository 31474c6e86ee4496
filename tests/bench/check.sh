# shellcheck shell=bash
# prof-check against the faster of `nm | grep` and `readelf -s | grep`.

# A pipe needs a shell, so every command gets one, and the shell's own time is taken off.
shell_seconds=$(best_seconds 200 "sh -c :")
milliseconds() {
    calc "($(best_seconds "$1" "sh -c '$2'") - $shell_seconds) * 1000"
}

hooks='grep -E -c "mcount|__cyg_profile|profwrap|scorep"'

# compare LABEL RUNS NM-OPTIONS FILES [TARGET]
compare() {
    local ours nm readelf
    ours=$(milliseconds "$2" "prof-check $4; :")
    nm=$(milliseconds "$2" "nm $3 $4 | $hooks")
    readelf=$(milliseconds "$2" "readelf -sW $4 | $hooks")
    ratio "prof-check, $1" "$ours" "$(calc "$nm < $readelf ? $nm : $readelf")" ms "${5:-}"
}

printf '#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n' | cc -x c - -o small
compare "a small program" 200 "" small

llvm=$(ldd "$(command -v clang)" | awk '/libLLVM/ { print $3 }')
compare libLLVM 10 -D "${llvm:?clang is not linked with libLLVM}" 0.5

mkdir many
for number in {1..1000}; do
    cp small "many/$number"
done
compare "1,000 files" 5 "" 'many/*' 0.5
