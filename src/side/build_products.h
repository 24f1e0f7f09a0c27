/* What a user's own build made, and whether its variables had any part in that. */
#ifndef SIDE_BUILD_PRODUCTS_H
#define SIDE_BUILD_PRODUCTS_H

#include "side/build_conf.h"

/* The programs under a build's directory, as ./PATH, in order. With `libraries`, its shared
 * libraries too. The caller frees them. */
char **build_products(const Build *build, bool libraries);

/* As build_by_conf, and sees that variables which the command does not mention reach the compiler.
 * `idle` is set if the products are those of a build without any. */
bool build_with_variables(Build *build, const BuildRequest *request, bool *idle, GError **error);

#endif
