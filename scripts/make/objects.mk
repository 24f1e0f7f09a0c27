# Read after a kernels/build.mk, the working tree's or an old snapshot's. It changes none of its
# flags, and sends each compilation through scripts/make/object, which goes by content. abba runs
#
#   make -B -f kernels/build.mk -f scripts/make/objects.mk side [ONLY_OPERATORS=names [ONLY_ISA=name]]
#
# With -B no date decides anything: each object is checked and each module is linked. Rules that
# do not use the COMPILE_ variables below are simply run every time.
#
# With ONLY_OPERATORS, an object of a NAME.simd.c that cannot run is a stub: one for other operators,
# or for another instruction set than ONLY_ISA, which defaults to the widest here.

OBJECT_SCRIPT = scripts/make/object
# One store serves the working tree and every snapshot.
OBJECT_STORE = build/objects
# If set, `compiling SOURCE` goes to standard output whenever the compiler is really needed.
OBJECT_ANNOUNCE =
ONLY_OPERATORS =
ONLY_ISA =
unexport OBJECT_SCRIPT OBJECT_STORE

object_word = '$(subst ','\'',$1)'
OBJECT_COMMAND := $(call object_word,$(value OBJECT_SCRIPT))
OBJECT_COMPILER := $(shell $(OBJECT_COMMAND) --identify $(CC))
# A new file can hide a header that came later on the include path.
OBJECT_FILE_NAMES := $(firstword $(shell find -L include kernels -type f 2>/dev/null | \
  grep -vE '^kernels/[^/]*/[^/]*\.cu?$$' | LC_ALL=C sort | sha1sum))

# A snapshot starts from a copy of the working tree's objects, which are checked like any others.
# That is several times quicker than finding each one in the store.
ifneq ($(KERNEL_OUT),)
$(shell from=$(call object_word,$(value OBJECT_STORE))/../../$(KERNEL_OUT) to=$(KERNEL_OUT); \
  [ ! -e $$to ] && [ -d "$$from" ] && mkdir -p $${to%/*} && \
  cp -R "$$from" $$to.$$$$ 2>/dev/null && mv -T $$to.$$$$ $$to)
endif

ifneq ($(ONLY_OPERATORS),)
OBJECT_CPU := $(shell grep -m1 -E '^(flags|Features)' /proc/cpuinfo)
object_if_cpu = $(if $(filter-out $(OBJECT_CPU),$2),,$1)
OBJECT_ISA := $(filter $(ISAS),$(or $(ONLY_ISA),\
  $(call object_if_cpu,avx512,avx512f avx512dq avx512bw avx512vl),\
  $(call object_if_cpu,avx2,avx2 fma),$(call object_if_cpu,neon,asimd),scalar))
OBJECT_ISA_FLAGS := $(patsubst -D%,-U%,$(filter -D%,$(foreach isa,$(ISAS),$(ISA_FLAGS_$(isa))))) \
  $(ISA_FLAGS_$(OBJECT_ISA))
# A call into code that was left out must fail the link, so that abba builds everything instead.
$(KERNEL_MODULE): private override LDFLAGS += -Wl,-z,defs
endif

# CUDA_OUT is named by nvcc's file.
OBJECT = $(announce)STORE=$(call object_word,$(value OBJECT_STORE)) ANNOUNCE=$(OBJECT_ANNOUNCE) \
  COMPILER=$(OBJECT_COMPILER)$(if $(filter %.cu,$<),$(CUDA_OUT)) FILE_NAMES=$(OBJECT_FILE_NAMES) \
  STUB_UNLESS_ISA=$(OBJECT_ISA) STUB_UNLESS_OPERATORS='$(ONLY_OPERATORS:%="%")' \
  WANTED_ISA_FLAGS=$(call object_word,$(OBJECT_ISA_FLAGS)) $(OBJECT_COMMAND) $< $@

$(foreach name,COMPILE_KERNEL COMPILE_PEER COMPILE_CUDA,$(if $(filter recursive,$(flavor $(name))),\
  $(eval $(name) = $$(OBJECT) $(value $(name)))))
