# Running a build: interception, stale files, the check afterwards; and prof-wrap.
