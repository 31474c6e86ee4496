// Why a build that succeeded must run once more. Only afterwards is it known which files it has a
// rule for. Each function changes what some files seem to be (their Guise), and returns one of
// them, or NULL if there is no need.
#pragma once

#include "build/inventory.h"

// A stale file that the build did not remake is an input. If it is new since the last build, its
// false time may have kept something from being rebuilt, so it now shows its own.
const BuildFile *retry_for_new_inputs(Inventory *inventory);

// A stamp file stands for products that have no recipe of their own. It is known by having been
// touched just after one of them, or by being a Fortran module, and now seems old if one is stale.
const BuildFile *retry_for_stamps(Inventory *inventory);

// A rule with no prerequisites runs only if its target is missing, so that is what the stale
// targets and the stamps now seem. It is a last resort, since make fails on one that has no rule.
const BuildFile *retry_as_missing(Inventory *inventory);
