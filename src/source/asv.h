/* Projects that are set up for airspeed velocity (asv). */
#ifndef SOURCE_ASV_H
#define SOURCE_ASV_H

#include "log/error.h"

/* Fails, with the lines to write in abba.conf, where an asv.conf.json lies in this directory or
 * just below it, and `root` has no abba.conf. */
bool check_no_asv_project(const char *root, GError **error);

#endif
