# shellcheck shell=bash
# prof-report against gprof; its growth with call paths; and the merge of a large job.

make_profile=$PROFWRAP_BUILD_DIR/tests/tools/make-profile

# A C++ program of 20 files, whose 5,000 functions all run.
for file in {1..20}; do
    awk -v file="$file" 'BEGIN {
        print "namespace part" file " {\ntemplate <class T, int N> struct Grid { T cell; };"
        for (i = 1; i <= 250; i++)
            printf "int step%d(Grid<double, %d> *, int n) { return %s; }\n", i, i,
                i % 10 == 1 ? "n" : "step" i - 1 "(nullptr, n) + 1"
        print "}\nint run" file "(int n) { return 0"
        for (i = 10; i <= 250; i += 10)
            print "+ part" file "::step" i "(nullptr, n)"
        print "; }"
    }' >"part$file.cc"
    echo "int run$file(int);" >>main.cc
done
echo "int main() { for (int n = 0; n < 2000; n++) { $(printf 'run%d(n); ' {1..20}) } }" >>main.cc
c++ -pg -g1 ./*.cc -o gprofiled && ./gprofiled
prof-wrap c++ ./*.cc -o app 2>/dev/null && ./app
seconds=$(best_seconds 20 prof-report)
ratio "prof-report / gprof, 5,000 C++ functions" "$seconds" "$(best_seconds 20 "gprof gprofiled")" s 0.5
ratio "the same / gprof's flat profile alone" "$seconds" "$(best_seconds 20 "gprof -p gprofiled")" s 0.5

# paths COUNT FLAGS: a tree of that many paths, ten wide and up to five deep, through app's
# functions. With FLAGS 8 it is traced, and each path has an event and samples.
paths() {
    nm app | awk -v count="$1" -v flags="$2" '
        function grow(id, depth,    child) {
            printf "%*s%s calls=%d self=%g samples=%d\n", depth, "", names[id % n], id % 97 + 1,
                id % 89 / 10, flags
            for (child = 10 * id + 1; child <= 10 * id + 10 && child < count; child++)
                grow(child, depth + 1)
        }
        / T _ZN/ { names[n++] = $3 }
        END { print "process flags=" flags; grow(0, 0) }'
}

paths 10000 8 | "$make_profile" profwrap.out/small app
paths 100000 8 | "$make_profile" profwrap.out/large app
growth() {
    ratio "100,000 / 10,000 paths, $1" "$(best_seconds 2 "prof-report large $2")" \
        "$(best_seconds 3 "prof-report small $2")" s 12
}
listed() {
    prof-report --help | sed -n "/^$1:/,/^\$/s/^  \([a-z-]*\) .*/\1/p"
}
for view in $(listed Views); do
    options="--view $view"
    [ "$view" != callers ] || options+=" --function part1::step1"
    for format in text csv json; do
        growth "$view as $format" "$options --format $format"
    done
done
for format in $(listed Formats | grep -v -x -e text -e csv -e json); do
    growth "$format" "--format $format"
done

# job RANKS: prints the seconds and the megabytes that its report takes.
job() {
    paths 2000 0 | "$make_profile" "profwrap.out/job" app "$1"
    /usr/bin/time -f '%e %M' prof-report job --view ranks -o report.txt 2>&1 |
        awk '{ print $1, $2 / 1024 }'
    rm -r profwrap.out/job
}
read -r few_seconds _ <<<"$(job 1000)"
read -r many_seconds megabytes <<<"$(job 10000)"
ratio "10,000 / 1,000 ranks of 2,000 paths" "$many_seconds" "$few_seconds" s 12
ratio "memory for 10,000 ranks / its limit" "$megabytes" 256 MB 1
