tidy/tests/rebuild/version.simd.c: TIDY_FLAGS = -std=gnu11 -Iinclude -Itests/rebuild \
  -DOPERATOR='"left"' -DNAME='"v1"'
