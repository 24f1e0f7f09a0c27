/* Where abba's own files are. */
#ifndef SYSTEM_HOME_H
#define SYSTEM_HOME_H

/* The directory that holds its plots/, suites/ and kernels/. */
const char *home_directory(void);

#endif
