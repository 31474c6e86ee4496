#!/usr/bin/env bats
# --loops and --counts, and the source and loops views.

load ../helpers

setup() {
    enter_scratch
    cp "$FIXTURES"/loops/* .
}

# build ARGUMENT...: prof-wrap, which must succeed.
build() {
    run prof-wrap "$@"
    assert_success
}

# assert_loop LINE DEPTH ENTRIES ITERATIONS
assert_loop() {
    run --separate-stderr prof-report --view loops --format csv
    assert_line --regexp "^[^,]*,$1,.*,$2,$3,$4,[0-9]+\.[0-9]+,[0-9.]+,[0-9.]*,[0-9]+,"
}

# assert_counts FILE LINE=COUNT[/TRUE]...
assert_counts() {
    local want count true
    run prof-report --view source --format csv
    for want in "${@:2}"; do
        IFS=/ read -r count true <<<"${want#*=}"
        assert_line --regexp "/$1,${want%=*},(\"[^\"]*\"|[^,]*),[0-9]+,$count,$true,"
    done
}

# check_generated FORM EXTENSION SEEDS COMPILER ARGUMENT...: random programs get the counts that
# their twins count for themselves. A seed is written SEED:N if N of its figures must be blank.
check_generated() {
    local seed blank twin=twin.f90 twin_compiler=(gfortran -w -ffree-line-length-none)
    [[ $1 != c* ]] || twin=twin.c twin_compiler=(gcc)
    gcc -c oracle.c
    for seed in $3; do
        IFS=: read -r seed blank <<<"$seed"
        "$PROFWRAP_BUILD_DIR/tests/tools/make-loops" "$1" "$seed" "plain.$2" "$twin" >meanings
        "${twin_compiler[@]}" "$twin" oracle.o -o twin
        ./twin >counts
        build --counts "${@:4}" -w "plain.$2" oracle.o -o plain
        ./plain
        prof-report --view loops --format csv >loops.csv
        prof-report --view source --format csv >source.csv
        run awk -f compare.awk counts meanings loops.csv source.csv
        [[ $output =~ ^${blank:-0}\ of\ [1-9][0-9]*\ blank$ ]] || fail "seed $seed: $output"
    done
}

@test "generated C programs get exact counts from gcc" {
    check_generated c c "1 2 3 4 5 6 7 8" gcc -O2
    check_generated c c "9 10 11" gcc -O0
}

@test "generated programs get exact counts from g++" {
    check_generated c cc "12 13" g++ -O3
}

@test "generated C programs get exact counts from clang" {
    check_generated c c "1 2 4 5" clang -O2
    check_generated c c 3 clang -O0
}

@test "generated Fortran programs get exact counts, in both source forms" {
    check_generated fixed f "1 7 8:1 10 28 30 31 33 42" gfortran -O2
    check_generated free f90 "2 44" gfortran -O0
}

@test "the body of a parallel construct gets exact counts, though GCC reorders it" {
    check_generated c-parallel c "6 7 8:1" gcc -O1 -fopenmp
    check_generated free-parallel f90 "2 6:3 10" gfortran -O1 -fopenmp
}

@test "nested SELECTs, ASSOCIATE and dead code get right counts or none" {
    check_generated tangled f90 "1:40 2:60 3:115 4:67 5:20 6:61 7:48 8:47 9:81 10:50 11:71 12:55" gfortran -O2
}

@test "old Fortran gets its counts on the right lines" {
    build --counts gfortran -O2 -std=legacy common.f
    ./a.out
    assert_counts common.f 5=1 6= 12=2 13=2 15=6 16=2 18=2/0 19=2/1 21=3 22= 26=0 30=1
    assert_loop 13 1 2 6
    run prof-report --view source --format csv --function total
    assert_line --regexp 'common.f,20,total,[0-9]+,1,,3,'
    refute_line --partial 'common.f,30,'
}

@test "the last statement before CONTAINS does not get the count of the set-up" {
    build --counts gfortran -O2 host.f90
    ./a.out
    assert_counts host.f90 5=5 6=5/1 7=4 8= 11=4/0 16=5
}

@test "a statement of several lines has its count on the first" {
    printf '%s\n' 'int main(int argc, char **argv) {' 'int odd = argc == 0' '|| argc == 1' \
        '|| argc == 3;' 'odd = odd ? 0' ': 1;' 'return odd;' '}' >lines.c
    for compiler in gcc clang; do
        build --counts "$compiler" -O2 lines.c
        ./a.out
        assert_counts lines.c 2=1 3= 4= 5=1 6=
    done
}

@test "the statement before a GOTO loop runs once" {
    build --counts gfortran -O2 goto.f
    ./a.out
    assert_counts goto.f 4=1 5=777 6=777/776 7=1 9=7 10=10/6
    assert_loop 5 1 1 777
    assert_loop 7 1 1 7
    assert_loop 9 2 7 10
    assert_line --index 0 --regexp '^file,line,function,depth,entries,iterations,seconds,'
    assert_line --partial ',cards,'
}

@test "a case that does nothing does not get the count of the code after its switch" {
    printf '%s\n' 'int main(int argc, char **argv) {' 'switch (argc) {' 'case 1: argc = 5; break;' \
        'case 2: argc = 6; break;' 'default: ;' '}' 'return argc != 5;' '}' >cases.c
    build --counts gcc -O2 cases.c
    ./a.out
    assert_counts cases.c 3=1 4=0 5= 7=1
}

@test "SELECT CASE, DO WHILE with SUM, polymorphism and temporaries get exact counts" {
    build --counts gfortran -O2 select.f90
    ./a.out
    assert_counts select.f90 2=1 7=9 9=1 11=3 13=1 15=0 18=5 20=9 24=2 26=1 28=8 29=8 30=10 33=1
    refute_output --partial __copy
    assert_loop 29 2 8 10
    assert_loop 35 1 1 4
    assert_counts select.f90 38=4/2 39=2
}

@test "macros, folded conditions and exceptions give a line its right count or none" {
    for compiler in g++ clang++; do
        build --counts "$compiler" -O2 hidden.cc
        ./a.out
        assert_counts hidden.cc 8= 9=3 21=6 22=5 23=5/2 29=1 31=6 33=15 39=
    done
}

@test "what GCC's graph cannot tell apart gets no count" {
    build --counts gcc -O2 alike.c
    ./a.out
    assert_loop 13 1 '' ''
    assert_loop 15 1 '' ''
    assert_counts alike.c 17=1 19=1/1
    build --counts clang -O2 alike.c
    ./a.out
    assert_loop 13 1 1 4
    assert_loop 15 2 3 6
}

@test "a line after a call is counted only when the call returns" {
    for compiler in g++ clang++; do
        build --counts "$compiler" -O2 leaving.cc
        ./a.out none
        assert_counts leaving.cc 18=2 22=2 29=2
        for how in exit jump throw; do
            ./a.out "$how"
            assert_counts leaving.cc 18=2 21=2 22=1 27=2/2 29=1
        done
    done
}

@test "clang counts computed jumps, tail calls and odd names, in a folder with an odd name" {
    mkdir 'a "é\%' && cd 'a "é\%'
    cp ../unusual.c .
    for options in -O0 "-O2 -g -save-temps"; do
        # shellcheck disable=SC2086
        build --counts clang $options unusual.c
        ./a.out
        prof-report --view source --format csv | grep -q ',9,size,1,8,'
        assert_loop 29 1 1 5
    done
}

@test "DO CONCURRENT, and a SELECT CASE that does nothing, get right counts or none" {
    build --counts gfortran -O2 tangles.f90
    ./a.out
    assert_counts tangles.f90 6=3 7=21 8=21/15 9=6 12= 15= 17=3 18= 23= 27=1
    assert_loop 6 2 3 21
    assert_loop 11 2 '' ''
    assert_loop 17 2 3 6
}

@test "array expressions are loops, and may stand in an IF" {
    build --counts gfortran -O2 arrays.f90
    ./a.out
    assert_counts arrays.f90 6=10/3 7=10/7 8=10/2 9=10/1
    assert_loop 6 2 10 50
    assert_loop 8 2 2 10
}

@test "the listing is indented by loop depth, and the loops are nested" {
    build --counts gfortran -O2 goto.f
    ./a.out
    run prof-report --view source --width 0
    assert_line --regexp ' 1 +7 +7  DO 20 I'
    assert_line --regexp ' 7 +10 +9    DO 20 J'
    assert_line --regexp ' 10 +6 +10      IF \(MOD'
    run prof-report --view loops
    assert_line --regexp ' 1 +7 .* 7\.00  goto\.f:7-11 in cards$'
    assert_line --regexp ' 7 +10 .* 1\.43    goto\.f:9-11 \*$'
    assert_output --partial 'too few to tell'
}

@test "at 80 columns a loop's label is never cut, and a hot line goes on in the next" {
    printf '%s\n' 'volatile long sum_of_all_the_products_so_far;' 'int main(void) {' \
        'for (long index = 0; index < 100000000; index++) sum_of_all_the_products_so_far += index * 77;' \
        '}' >a_rather_long_source_name.c
    build --counts gcc -O0 a_rather_long_source_name.c
    ./a.out
    run prof-report --view loops --width 80
    assert_line --regexp ' a_rather_long_source_name.c:3 \* in main$'
    run prof-report --view source --width 80
    assert_line --regexp '^ {40,}.*\* 77;$'
    refute_line --regexp '^.{81}.* '
}

@test "a source gives the same counts with CRLF or CR, a byte order mark and no final newline" {
    { printf '\xef\xbb\xbf// caf\xe9\n' && tail -n +2 endings.c | sed 's/$/\r/' | head -c -2; } >saved.c
    build --counts gcc -O2 saved.c
    ./a.out abort || true
    assert_counts saved.c 26=10/1 28=9
    assert_line --regexp ',        if \(i == 10\),,$'
    tr '\n' '\r' <endings.c >saved.c
    build --counts gcc -O2 saved.c
    ./a.out _exit
    assert_counts saved.c 26=10/1 28=9
    sed -i 's/$/\r/; y/DOIF/doif/' goto.f
    build --counts gfortran -O2 goto.f
    ./a.out
    assert_counts goto.f 4=1 6=777/776 9=7
}

@test "templates are summed over their instances and files, through exceptions" {
    for compiler in g++ clang++; do
        build --counts "$compiler" -O2 templates.cc other.cc
        ./a.out
        assert_loop 6 1 3 9
        assert_loop 14 1 1 10
        assert_equal "${#lines[@]}" 3
        assert_counts sum.hh 5=3 7=9/4 8=4
        assert_counts other.cc 7=1 9=1 16=1
        refute_line --partial other.cc,74,
        assert_counts templates.cc 7=10/3 17=10 18=7/1 20=6 22=3
    done
}

@test "counts are right with threads and OpenMP" {
    for compiler in gcc clang; do
        build --counts "$compiler" -O2 -fopenmp threads.c
        ./a.out
        assert_loop 7 1 4 4000000
        assert_loop 20 1 3 1000
        assert_loop 21 2 1000 7000
        assert_loop 24 1 3 100
        assert_equal "${#lines[@]}" 7
    done
    build --counts gcc -O2 -fopenmp threads.c
    ./a.out
    run prof-report --view source --function 'main [OpenMP 2]'
    assert_line --regexp '^main, '
}

@test "Fortran's OpenMP loops count as they do without it" {
    for option in -fopenmp -fno-openmp; do
        build --counts gfortran -O2 "$option" directives.f90
        OMP_NUM_THREADS=1 ./a.out
        assert_loop 7 1 1 30
        assert_loop 9 2 30 600
        assert_loop 16 1 1 20
        assert_loop 20 1 1 10
        assert_equal "${#lines[@]}" 5
        assert_counts directives.f90 10=600 17=20
    done
    assert_counts directives.f90 21=10
}

@test "counts are summed over ranks" {
    build --counts mpicc.mpich -O2 ranks.c
    mpirun.mpich -np 2 ./a.out
    assert_loop 10 1 2 300
    run prof-report --view loops --format csv --rank 1
    assert_line --partial ',main,1,1,200,'
}

@test "counts survive abort, _exit, exec and a crash; a fork's child adds only its own" {
    for compiler in gcc clang; do
        build --counts "$compiler" -O2 endings.c
        for ending in abort _exit exec crash; do
            ./a.out "$ending" || true
            assert_loop 25 1 1 10
        done
        run prof-report --view loops --width 0
        assert_output --partial 'may be off by one'
        ./a.out fork
        assert_loop 25 1 1 40
    done
}

@test "counts survive the unloading of a library" {
    for compiler in gcc clang; do
        build --counts "$compiler" -O2 -fPIC -shared unload.c -o libwork.so
        build --counts "$compiler" -O2 unload.c
        ./a.out
        assert_loop 8 1 2 42
    done
}

@test "two runs never mix, and each stays readable after a rebuild" {
    build --counts gfortran -O2 goto.f
    ./a.out
    first=$(echo profwrap.out/*a.out*)
    ./a.out one more
    assert_loop 5 1 1 779
    build gfortran goto.f
    run prof-report "$first" --view loops --format csv
    assert_line --partial ',1,1,777,'
}

@test "it works with -pipe, LTO, static links, stripping and -march=native" {
    for flags in "gcc -pipe -march=native" "gcc -flto" "clang -flto" "clang -static" \
        {gcc,clang}" -s -ffunction-sections -Wl,--gc-sections" "gcc -static"; do
        # shellcheck disable=SC2086
        build --counts $flags -O2 endings.c
        ./a.out _exit
        assert_loop 25 1 1 10
        # shellcheck disable=SC2086
        build --loops $flags -O2 endings.c
        ./a.out _exit
        assert_loop 25 1 '' ''
    done
}

write_makefile() {
    # shellcheck disable=SC2016
    printf '%s\n' 'CFLAGS = -O2 -Wall -Werror -MMD' 'app: endings.o' \
        $'\t$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@' '-include *.d' >Makefile
}

@test "nothing but the build's own files is left, and a plain make still links" {
    write_makefile
    before=$(ls)
    for compiler in gcc clang; do
        build --counts make CC="$compiler"
        refute_output --partial note:
        ./app fork
        rm -r app profwrap.out
        make CC="$compiler"
        ./app fork
        rm app endings.o endings.d
        assert_equal "$(ls)" "$before"
    done
}

@test "an adapted Makefile counts, with either compiler" {
    write_makefile
    prof-adapt --counts --apply
    for compiler in gcc clang; do
        make -B CC="$compiler"
        ./app fork
        assert_loop 25 1 1 40
    done
    assert_equal "$(find . -name '*.gc??')" ''
}

@test "--loops changes no machine code" {
    for command in "gcc -O0 split.c" "gcc -O3 -fopenmp threads.c" "g++ -O2 templates.cc" \
        "gfortran -O2 goto.f" "clang -O0 split.c" "clang++ -O2 templates.cc"; do
        # shellcheck disable=SC2086
        build $command -c -o object.o
        objdump --disassemble --reloc object.o >without
        # shellcheck disable=SC2086
        build --loops $command -c -o object.o
        objdump --disassemble --reloc object.o | diff without -
        readelf --sections --wide object.o | grep -q profwrap.graphs
    done
}

# assert_shares VIEW COLUMN OFFSET: the percentage in a column is within 5 points of what split.c
# printed for each loop, in the rows from its line to OFFSET lines below. On a busy machine, the
# shares of CPU time and of wall time differ, and anything between them is right.
assert_shares() {
    prof-report --view "$1" --format csv >table.csv
    run awk -F '[ ,]' -v column="$2" -v offset="$3" '
        NR == FNR { low[$1] = $2 < $3 ? $2 : $3; high[$1] = $2 + $3 - low[$1]; next }
        { for (line in low) if ($2 >= line + 0 && $2 <= line + offset) got[line] += $column }
        END { for (line in low)
                  if (got[line] >= low[line] - 5 && got[line] <= high[line] + 5) print "near"
                  else print line ": " got[line] " for " low[line] " to " high[line] }
    ' shares table.csv
    assert_output $'near\nnear\nnear'
}

@test "a known split between three loops is reported within 5 points" {
    for compiler in gcc clang; do
        build --loops "$compiler" -O2 split.c
        ./a.out >shares
        assert_shares loops 8 0
        awk -F, 'NR > 1 && $4 == 1 { print $7 }' table.csv | sort --check --reverse --numeric-sort
    done
}

@test "a loop's time does not count recursion twice" {
    build --loops gcc -O2 recursive.c
    ./a.out
    prof-report --view loops --format csv >table.csv
    run awk -F, '$3 == "walk" && $4 == 1 { sum += $8 } END { print (sum > 50 && sum <= 101) ? "whole" : sum }' table.csv
    assert_output whole
}

@test "the source view needs no option at build time, and shows inlined code" {
    build gcc -O2 split.c
    ./a.out >shares
    assert_shares source 10 1
    run prof-report --view source --function inlined
    assert_line --regexp '^ *[0-9.]+%  +14      return x \* 6364136223846793005'
    run prof-report --view source --no-source
    refute_output --partial 6364136223846793005
    run prof-report --view loops
    assert_output --partial 'built without --loops'
    run --separate-stderr prof-report --view loops --format csv
    assert_equal "${#lines[@]}" 1
    # shellcheck disable=SC2154
    assert_regex "$stderr" 'built without --loops'

    sed -i '1i // A new line.' split.c
    run prof-report --view source --width 0
    assert_output --partial 'split.c has changed since the build'
    refute_output --partial 'return x'
}

@test "with graphs, a changed source is known by its contents" {
    build --counts gcc -O2 endings.c
    ./a.out _exit
    touch endings.c
    run prof-report --view source
    assert_output --partial 'if (i == 10)'

    sed -i '1d' endings.c
    touch -d 2001-01-01 endings.c
    for view in source loops; do
        run prof-report --view "$view" --width 0
        assert_output --partial 'endings.c has changed since the build'
        refute_output --partial 'if (i'
    done
    rm endings.c
    assert_loop 25 1 1 10
    run prof-report --view source --width 0
    assert_output --regexp 'cannot read .*endings.c'
}

@test "graphs of an unknown format get a message and no numbers" {
    build --counts gcc -O2 endings.c
    cp a.out built
    # shellcheck disable=SC2016
    for edit in 's/oncg...B/oncg*00Z/s' 's/PWGRAPHS\x01/PWGRAPHS\x09/'; do
        rm -rf profwrap.out
        perl -0777 -pe "$edit" built >a.out
        ./a.out _exit
        run prof-report --view loops --width 0
        assert_output --regexp 'Loops of .*a.out are left out: .* unknown format'
        refute_output --partial endings.c
    done
}

@test "a source with a mistake gets the compiler's message, once" {
    echo 'int main(void) { return missing; }' >wrong.c
    for command in "--loops gcc" "--counts gcc" "--counts clang"; do
        # shellcheck disable=SC2086
        run prof-wrap $command -c wrong.c
        assert_failure
        assert_equal "$(grep -c 'error:.*missing' <<<"$output")" 1
    done
}

@test "--counts refuses a build with coverage counters of its own" {
    run prof-wrap --counts gcc --coverage endings.c
    assert_failure
    assert_output --partial 'cannot be combined'
}

@test "a coroutine that hands over to another compiles, and the rest of its file is counted" {
    build --counts g++ -O2 -std=c++20 coroutine.cc
    refute_output --regexp 'error|note|gets no'
    run ./a.out
    assert_output 1000000
    assert_loop 54 1 1 3
}

@test "a source that compiles only without counters is compiled so, and named" {
    printf '%s\n' 'int main(int argc, char **argv) {' 'while (argc < 9) argc += 2;' \
        '_Static_assert(__has_builtin(fork), "--counts turns this built-in off");' '}' >picky.c
    build --counts gcc -O2 picky.c
    assert_output --partial 'picky.c gets no counts'
    refute_output --partial error
    ./a.out
    assert_loop 2 1 '' ''
}

@test "threads count apart, in libraries and across a fork, and pass their counters on" {
    for compiler in gcc clang; do
        build --counts "$compiler" -O2 -fPIC -shared -DLIBRARY relay.c -o libwork.so
        build --counts "$compiler" -O2 relay.c -pthread
        run ./a.out
        assert_success
        assert_loop 14 1 4001 4001000
    done
}

# assert_remark LINE PATTERN
assert_remark() {
    run prof-report --view loops --format csv
    assert_line --regexp "^[^,]*,$1,.*,true,$2"
}

@test "each inner loop has the compiler's verdict and its reason, in plain words" {
    mkdir "it's here" && cd "it's here"
    build --loops gcc -O2 -pipe "$PWD/../vectors.c" -lm
    ./a.out
    assert_remark 7 ',false,not vectorised: it needs -O3$'
    cp ../vectors.c .
    build --loops gcc -O3 vectors.c -lm
    ./a.out
    assert_remark 7 ',true,"vectorised, 16 bytes at a time"$'
    assert_remark 14 ',true,"vectorised, but its sum is added in order"$'
    assert_remark 21 ',false,not vectorised: a trip needs an earlier one$'
    assert_remark 27 ',false,not vectorised: a maths call may set errno$'
    assert_remark 33 ',false,not vectorised: it calls a function$'
    build --loops clang -O3 -Werror "$PWD/vectors.c" -lm
    ./a.out
    assert_remark 7 ',true,"vectorised, 2 trips at a time"$'
    assert_remark 14 ',false,not vectorised: its sum must stay in order$'
    assert_remark 27 ',false,not vectorised: a maths call may set errno$'
    assert_remark 33 ',false,not vectorised: it calls a function$'
    assert_equal "$(ls)" $'a.out\nprofwrap.out\nvectors.c'
}

@test "a build's own reports of vectorisation are still written" {
    build --loops gcc -O3 -fopt-info-vec=own.txt -c vectors.c
    refute_output --partial warning
    grep -q vectorized own.txt
    build --loops clang -O3 -fsave-optimization-record -c vectors.c
    grep -q Vectorized vectors.opt.yaml
}

@test "Fortran's array expressions and copies are labelled, and a PARALLEL body has its loops" {
    build --loops gfortran -O2 -fopenmp -Wall -Werror copies.f90
    refute_output --partial temporary
    OMP_NUM_THREADS=1 ./a.out
    assert_remark 7 'array expression,'
    assert_equal "$(grep -c 'f90,7,' <<<"$output")" 1
    assert_remark 8 'array copy,'
    assert_line --regexp 'f90,10,copies \[OpenMP 1\],1,'
    build --counts gfortran -O2 -fopenmp copies.f90
    OMP_NUM_THREADS=1 ./a.out
    assert_loop 10 1 1 3
    assert_counts copies.f90 11=3
}

@test "the source view tells each source's options, and functions of one macro line apart" {
    printf '%s\n' '#include <time.h>' \
        '#define SPIN(name, us) __attribute__((noinline)) void name(void) { while (clock() < us) for (volatile int i = 0; i < 999999; i++); }' \
        'SPIN(brief, 30000) SPIN(lengthy, 150000)' \
        'int main(void) { brief(); lengthy(); }' >macro.c
    for command in "gcc" "--loops gcc" "clang"; do
        # shellcheck disable=SC2086
        build $command -O1 -O3 -ffast-math macro.c
        ./a.out
        run prof-report --view source --function lengthy
        assert_line --regexp '^lengthy, '
        assert_line 'Compiled with -O3 -ffast-math.'
    done
    echo 'int old;' >old.c && touch -d 2001-01-01 old.c && mv old.c macro.c
    run prof-report --view source --width 0
    assert_output --partial 'macro.c has changed since the build'
}

@test "a line that ends in a tail call has the time of what it calls" {
    printf '%s\n' '__attribute__((noipa)) void work(void) { while (clock() < 200000) for (volatile int i = 0; i < 999999; i++); }' \
        '__attribute__((noipa)) void step(void) {' 'work();' '}' 'int main(void) { step(); }' >tail.c
    build gcc -O2 -include time.h tail.c
    ./a.out
    run prof-report --view source --function step
    assert_line --regexp '(9[0-9]|100)\.[0-9]% +[34]  '
}
