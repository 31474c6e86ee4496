// The private files that take part in a compile under --loops or --counts. A build only names a
// plugin; loops/compile/plugin.c tells what happens then.
#pragma once

// The two plugins are the same code. The helper tells by the name which was asked for.
#define PLUGIN_LOOPS "profwrap-loops.so"
#define PLUGIN_COUNTS "profwrap-counts.so"
#define PLUGIN_HELPER "profwrap-graph"
