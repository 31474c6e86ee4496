// What dry_run.c tells the guard.
#pragma once

// The folders that may be written. Each has no symbolic link in it.
#define DRY_SCRATCH_VARIABLE "PROFWRAP_DRY_SCRATCH"
#define DRY_CACHE_VARIABLE "PROFWRAP_DRY_CACHE"

// The file that is read in place of another: from the scratch folder, a device and an inode.
#define DRY_STAND_IN "%s/stand-in-%ju-%ju"
