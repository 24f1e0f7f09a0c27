/* A container's limits, from control groups of either version. */
#ifndef SYSTEM_CGROUP_H
#define SYSTEM_CGROUP_H

/* INFINITY where there is no limit. */
typedef struct {
    double cpus, free_bytes;
} CgroupLimits;

/* The tightest over the groups listed in `membership` and their ancestors under `mount`. */
CgroupLimits cgroup_limits(const char *membership, const char *mount);

#endif
