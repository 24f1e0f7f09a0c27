# The CUDA modules, built only for DEVICE=gpu or VERSION=cublas. Every .cu file in a folder of
# kernels/ goes into the first, except the one that needs cuBLAS.

VARIABLES += NVCC NVCCFLAGS CUDA_ARCHS
# The environment may set these three, which is how `make perf NVCC=...` reaches both sides.
NVCC ?= nvcc
NVCCFLAGS ?= -O2
# Machine code for each of these, and PTX of the last for later GPUs. Empty: the GPUs here.
CUDA_ARCHS ?=

NVCC_PATH := $(realpath $(shell command -v $(call quote,$(NVCC))))
CUDA_WANTED = $(filter gpu,$(DEVICE))$(filter cublas,$(VERSION))
ifneq ($(and $(NVCC_PATH),$(CUDA_WANTED)$(filter gpu-report,$(MAKECMDGOALS))),)
override CUDA_ARCHS := $(or $(CUDA_ARCHS),$(shell sh kernels/cuda/architectures $(call quote,$(NVCC))))
endif

# Fusing is written out, as on the CPU. Both sides' launches must share the one default stream.
CUDA_FLAGS = $(strip $(NVCCFLAGS) -fmad=false -default-stream legacy -lineinfo \
  $(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
  -gencode arch=compute_$(lastword $(CUDA_ARCHS)),code=compute_$(lastword $(CUDA_ARCHS)))
CUDA_WARNINGS = -Xcompiler -Wall -Xptxas --warn-on-spills,--warn-on-local-memory-usage \
  $(if $(call on,WERROR),-Werror all-warnings)
COMPILE_CUDA = $(NVCC) -std=c++20 -Iinclude -Ikernels $(CUDA_FLAGS) $(CUDA_WARNINGS) \
  -Xcompiler -fPIC,-fvisibility=hidden,-fno-gnu-unique -MMD -MP -c $< -o $@

# Named by nvcc's file, not by its --version: a build for the CPU never runs nvcc.
CUDA_OUT := build/cuda/$(shell { $(if $(NVCC_PATH),stat -c '%n %s %Y' $(call quote,$(NVCC_PATH));) \
  echo $(call quote,$(CUDA_FLAGS) $(CUDA_WARNINGS)); } | cksum | cut -d' ' -f1)
GPU_MODULE = $(CUDA_OUT)/gpu.so
CUBLAS_MODULE = $(CUDA_OUT)/cublas.so

GPU_SOURCES := $(filter-out %/cublas.cu,$(sort $(wildcard kernels/*/*.cu)))
GPU_COMMON_OBJECTS = $(addprefix $(CUDA_OUT)/kernels/cuda/,device.o gpu.o)

# The static runtime finds the driver when it is first called, so a module loads without one.
link_cuda = $(NVCC) -shared -cudart static $(CUDA_FLAGS) -Xlinker --exclude-libs,ALL,-z,defs \
  $(filter %.o,$^) $1 -o $@.new && mv $@.new $@
CUBLAS_LIBS = -lcublas -Xlinker -rpath=$(abspath $(dir $(NVCC_PATH))../lib64)

# nvcc splits a definition at commas, so the flags are recorded in their short form.
$(CUDA_OUT)/kernels/cuda/device.o: COMPILE_CUDA += -DABBA_CUDA_FLAGS=$(call c_string,$(strip \
  $(subst $(cuda_comma),;,$(NVCCFLAGS)) $(addprefix sm_,$(CUDA_ARCHS))))
cuda_comma = ,

$(CUDA_OUT)/%.o: %.cu kernels/cuda/build.mk
	@mkdir -p $(@D)
	$(Q)$(COMPILE_CUDA)

$(GPU_MODULE): $(GPU_SOURCES:%.cu=$(CUDA_OUT)/%.o) $(sort $(dir $(GPU_SOURCES)))
	$(Q)$(call link_cuda)

$(CUBLAS_MODULE): $(CUDA_OUT)/kernels/contraction/cublas.o $(GPU_COMMON_OBJECTS)
	$(Q)$(call link_cuda,$(CUBLAS_LIBS))

OPTIONAL_VERSIONS += cublas

ifneq ($(NVCC_PATH),)
FEATURES += CUDA
MODULES_FOR_DEVICE_gpu = $(GPU_MODULE)
MODULES_FOR_VERSION_cublas = $(CUBLAS_MODULE)
else ifneq ($(CUDA_WANTED),)
.PHONY: cuda-absent
side: cuda-absent
cuda-absent:
	@echo $(call quote,absent $(NVCC) was not found: GPU versions need the CUDA Toolkit)
endif

-include $(shell find $(CUDA_OUT) -name '*.d' 2>/dev/null)
