// Classifying and rewriting compiler command lines.
#include "common/files.h"
#include "common/paths.h"
#include "common/words.h"
#include "compiler/linker.h"
#include "compiler/rewrite.h"

static Compilers *compilers;

static CompilerCommand *classify(const char *line, const char *dir)
{
    g_auto(GStrv) argv = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    return command_new(compilers, argv, dir ? dir : "/project");
}

static void assert_words(GStrv words, const char *line)
{
    g_auto(GStrv) expected = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &expected, NULL));
    g_assert_cmpstrv(words, expected);
    g_strfreev(words);
}

static void test_names(void)
{
    static const char *const known[] = {
        "cc",
        "/usr/bin/g++",
        "gcc-12",
        "gcc12",
        "clang++-14.0",
        "x86_64-linux-gnu-gcc-12",
        "arm-none-eabi-gcc",
        "mpif90.openmpi",
        "ifx",
        "x86_64-conda-linux-gnu-cc",
    };
    static const char *const others[] = {
        "gcc-ar",       "gcc-ar-12", "x86_64-linux-gnu-gcc-nm",
        "clang-format", "cc1",       "cc1plus",
        "c++filt",      "check-gcc", "gcc/",
        "gcc.sh",       "",          "mpicalc",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        g_assert_nonnull(compilers_find(compilers, known[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_null(compilers_find(compilers, others[i]));
}

static void test_stages(void)
{
    static const struct {
        const char *line;
        Stage stage;
    } cases[] = {
        {"gcc", STAGE_NONE},
        {"gcc -v", STAGE_NONE},
        {"gcc -###", STAGE_NONE},
        {"gcc --version a.c", STAGE_NONE},
        {"gcc -print-file-name=libc.a", STAGE_NONE},
        {"gcc -Wl,--version", STAGE_NONE},
        {"mpicc -show -c a.c", STAGE_NONE},
        {"mpicc --showme:link", STAGE_NONE},
        {"clang -cc1 -emit-obj a.c", STAGE_NONE},
        {"ccache -s", STAGE_NONE},
        {"gcc -c a.c -o", STAGE_NONE},
        {"gcc -include a.c -MF b.c -T c.o", STAGE_NONE},
        {"gcc -c a.o", STAGE_NONE},
        {"icx -xcore-avx2 -xSKYLAKE -c a.o", STAGE_NONE},
        {"gcc conftest.c", STAGE_NONE},
        {"gcc -o cmTC_1a2b3 a.o", STAGE_NONE},
        {"gcc -x c - -o /dev/null", STAGE_NONE},
        {"gcc -c -E -S a.c", STAGE_PREPROCESS},
        {"gcc -c -MM a.c", STAGE_PREPROCESS},
        {"gcc -fsyntax-only a.c", STAGE_SYNTAX},
        {"gcc a.h", STAGE_HEADER},
        {"g++ -c -x c++-header a.cc", STAGE_HEADER},
        {"gcc -S -c a.c", STAGE_ASSEMBLY},
        {"gcc --compile -MD a.c", STAGE_OBJECT},
        {"gcc -c -dumpbase x -dumpdir y a.c", STAGE_OBJECT},
        {"gfortran -J -E -c a.f90", STAGE_OBJECT},
        {"gcc -c conftests.c", STAGE_OBJECT},
        {"distcc -c a.c", STAGE_OBJECT},
        {"ccache distcc ./own-compiler -c a.c", STAGE_OBJECT},
        {"gcc -v a.c", STAGE_LINK},
        {"gcc -MMD a.c -o -c", STAGE_LINK},
        {"clang a.o -Xlinker -E -Xclang -S", STAGE_LINK},
        {"icx -V a.c", STAGE_LINK},
        {"icx -V", STAGE_NONE},
        {"ifx -warn all -check -c a.f90", STAGE_OBJECT},
        {"ifx -P a.F90", STAGE_PREPROCESS},
        {"crayftn -M 878 -c a.f90", STAGE_OBJECT},
        {"nvcc -dc a.cu", STAGE_OBJECT},
        {"nvcc -dlink a.o", STAGE_NONE},
        {"nvcc -ptx a.cu", STAGE_SYNTAX},
        {"gcc -lmain", STAGE_LINK},
        {"gcc -shared -Wl,--whole-archive,liba.a", STAGE_LINK},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CompilerCommand) command = classify(cases[i].line, NULL);
        if (command->stage != cases[i].stage)
            g_error("%s: stage %d, not %d", cases[i].line, command->stage, cases[i].stage);
    }
    g_autoptr(CompilerCommand) probe =
        classify("cc -c src.c", "/b/CMakeFiles/CMakeScratch/TryCompile-x");
    g_assert_cmpint(probe->stage, ==, STAGE_NONE);
    g_assert_null(classify("make -C cc", NULL));
}

static void test_links(void)
{
    g_autoptr(CompilerCommand) partial = classify("gcc -nostdlib -Wl,-O1,-r a.o", NULL);
    g_assert_true(!command_links(partial) && !partial->freestanding);
    g_autoptr(CompilerCommand) bare = classify("gcc -nodefaultlibs a.o", NULL);
    g_assert_true(bare->freestanding);
    g_autoptr(CompilerCommand) libtool = classify("g++ -shared -nostdlib a.o -lstdc++ -lc", NULL);
    g_assert_true(libtool->shared && !libtool->freestanding);
    g_autoptr(CompilerCommand) mostly = classify("g++ -static-libstdc++ -flto -fno-lto a.o", NULL);
    g_assert_true(!mostly->is_static && !mostly->lto);
}

static void test_outputs(void)
{
    g_autoptr(CompilerCommand) command = classify("gcc -c dir/a.b.c -x c b -x none c.o", NULL);
    assert_words(words_end(command_outputs(command)), "a.b.o b.o");
}

static void assert_rewritten(const char *line, const char *dir, const char *expected)
{
    g_autoptr(DefinitionFlags) flags = definition_flags_new(NULL);
    words_add(flags->link, "LINK", NULL);
    words_add(flags->compile, "COMPILE", NULL);
    words_add(flags->libraries, "LIBRARY", NULL);
    words_add(flags->conflicts, "-fconflict", NULL);
    g_autoptr(CompilerCommand) command = classify(line, dir);
    assert_words(rewrite_command(command, flags, true), expected);
}

static void test_rewrite(void)
{
    assert_rewritten("ccache gcc '' 'a b.c' -Wl, -Wl,a,,b", NULL,
                     "ccache gcc LINK '' 'a b.c' -Wl, -Wl,a,,b COMPILE LIBRARY");
    assert_rewritten("gcc -x c a", NULL, "gcc LINK -x c a COMPILE -x none LIBRARY");
    assert_rewritten("nvcc -x cu a -Xlinker -s,-O1 -Xlinker=-s", NULL,
                     "nvcc LINK -x cu a -Xlinker -O1 COMPILE LIBRARY");
    assert_rewritten("clang -O2 -- -s", NULL, "clang LINK -O2 COMPILE LIBRARY -- -s");
    assert_rewritten("gcc -s -Wl,-s -Wl,-S,-O1 -fconflict -o -s a.o", NULL,
                     "gcc LINK -Wl,-O1 -o -s a.o COMPILE LIBRARY");
}

static void test_split(void)
{
    g_autoptr(CompilerCommand) command =
        classify("gcc -I inc a.c -xc b -x none c.o -o app -lm", NULL);
    assert_words(rewrite_compile_one(command, 1, "1.o"), "gcc -I inc -lm -c -o 1.o -x c b");
    assert_words(rewrite_link_objects(command, (char *[]){"0.o", "1.o", NULL}),
                 "gcc -I inc 0.o 1.o c.o -o app -lm");
}

static void test_values_stay_with_their_options(void)
{
    static const char *const lines[] = {
        "icx -fp-model precise -diag-disable 10441",
        "icpx -Xsycl-target-backend=spir64_gen '-device pvc' -Xs fast",
        "ifx -real-size 64 -warn all,nounused -heap-arrays 10 -module mod -check",
        "crayftn -s real64 -M 878 -r m -h omp -O 2 -x ivdep -e m",
        "nvfortran -tp zen3 -module mod",
        "nvcc -gencode arch=compute_80,code=sm_80 -Xcompiler -c -odir out -rdc true",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *line = g_strconcat(lines[i], " a.c b.c -o app", NULL);
        g_autofree char *alone = g_strconcat(lines[i], " -c -o 0.o a.c", NULL);
        g_autoptr(CompilerCommand) command = classify(line, NULL);
        g_assert_true(command_links(command) && command->inputs->len == 2);
        assert_words(rewrite_compile_one(command, 0, "0.o"), alone);
    }
    assert_rewritten("crayftn -s real64 a.o", NULL, "crayftn LINK -s real64 a.o COMPILE LIBRARY");
}

static void assert_routed(const char *line, const char *flags, const char *expected)
{
    g_autoptr(CompilerCommand) command = classify(line, NULL);
    g_auto(GStrv) given = NULL;
    g_assert_true(g_shell_parse_argv(flags, NULL, &given, NULL));
    GPtrArray *words = words_new();
    words_add_all(words, given);
    if (command_has_host_side(command))
        dialect_route_to_host(command->dialect, words);
    assert_words(words_end(words), expected);
}

static void test_host_side(void)
{
    assert_routed("clang++ -c a.cc", "-pg", "-pg");
    assert_routed("gcc -c a.cu", "-pg", "-pg");
    assert_routed("hipcc a.o", "-pg", "-pg");
    assert_routed("hipcc -c a.cc", "-pg -DX -Wl,a,b", "-Xarch_host -pg -DX -Wl,a,b");
    assert_routed("clang++ -x hip -c a.cc", "-pg", "-Xarch_host -pg");
    assert_routed("icpx -fsycl -c a.cc", "-pg -Xlinker -s", "-Xarch_host -pg -Xlinker -s");
    assert_routed("nvcc a.o", "-pg -Iinc -Wl,a,b -Xlinker c '-B/a b' -lm",
                  "-Xcompiler=-pg -Iinc -Xlinker=a -Xlinker=b -Xlinker=c '-Xcompiler=\"-B/a b\"' "
                  "-Xlinker=-lm");
}

static void test_linker(void)
{
    static const struct {
        const char *line;
        bool links, is_static, freestanding;
    } cases[] = {
        {"ld -r a.o -lc", false, false, false},
        {"ld a.o", true, false, true},
        {"ld -shared a.o", true, false, false},
        {"ld -shared -nostdlib a.o", true, false, true},
        {"ld -static a.o -l c", true, true, false},
        {"ld a.o /usr/lib/libc.a", true, true, false},
        {"ld a.o -Bstatic -lm -Bdynamic -lc", true, false, false},
        {"ld a.o /lib/libc.so.6 -Bstatic -lm", true, false, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) argv = g_strsplit(cases[i].line, " ", -1);
        g_autoptr(CompilerCommand) command = linker_command_new(argv);
        if (command_links(command) != cases[i].links || command->is_static != cases[i].is_static ||
            command->freestanding != cases[i].freestanding)
            g_error("%s is misread", cases[i].line);
    }
}

static void write_in(const char *dir, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void test_response_files(void)
{
    g_autofree char *dir = g_dir_make_tmp(NULL, NULL);
    write_in(dir, "outer", "@inner \"a b.c\" \\\xe9.c\r\n@empty\r\n");
    write_in(dir, "inner", "\xef\xbb\xbf-c");
    write_in(dir, "empty", " \n");
    write_in(dir, "loop", "@loop @loop @loop");
    write_in(dir, "strip", "-s a.o");

    g_autoptr(CompilerCommand) nested = classify("gcc @outer @missing", dir);
    assert_words(g_strdupv(nested->words), "-c 'a b.c' \xe9.c @missing");
    g_assert_cmpint(nested->stage, ==, STAGE_OBJECT);
    assert_rewritten("gcc @outer", dir, "gcc LINK @outer COMPILE LIBRARY");
    assert_rewritten("gcc @loop", dir, "gcc LINK @loop COMPILE LIBRARY");
    assert_rewritten("gcc @strip", dir, "gcc LINK a.o COMPILE LIBRARY");
    files_remove_tree(dir);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *bin = g_test_build_filename(G_TEST_BUILT, "..", "..", "bin", NULL);
    g_autofree char *absolute = g_canonicalize_filename(bin, NULL);
    paths_set_bin_dir(absolute);
    compilers = compilers_load(NULL);
    g_assert_nonnull(compilers);
    g_test_add_func("/names", test_names);
    g_test_add_func("/command/stages", test_stages);
    g_test_add_func("/command/links", test_links);
    g_test_add_func("/command/outputs", test_outputs);
    g_test_add_func("/command/response-files", test_response_files);
    g_test_add_func("/command/linker", test_linker);
    g_test_add_func("/rewrite/insert", test_rewrite);
    g_test_add_func("/rewrite/split", test_split);
    g_test_add_func("/rewrite/values", test_values_stay_with_their_options);
    g_test_add_func("/rewrite/host-side", test_host_side);
    return g_test_run();
}
