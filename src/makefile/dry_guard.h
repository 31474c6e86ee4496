// How dry_run.c tells the guard which folders may be written. Each has no symbolic link in it.
#pragma once

#define DRY_SCRATCH_VARIABLE "PROFWRAP_DRY_SCRATCH"
#define DRY_CACHE_VARIABLE "PROFWRAP_DRY_CACHE"
