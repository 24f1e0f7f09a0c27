# The CUDA sources on the CPU shim, a fake device for the worker, and checks of what nvcc builds.

SHIM_OUT = $(KERNEL_OUT)/shim
SHIM_CPPFLAGS = -std=gnu++20 -nostdinc++ -Itests/cuda/shim -Iinclude -Ikernels
# clang's check of function types needs the C++ runtime, which the tests do not link.
SHIM_SANITIZERS = $(if $(SANITIZERS),$(SANITIZERS) \
  $(if $(findstring clang,$(shell $(CC) --version)),-fno-sanitize=function))
SHIM_FLAGS = -O1 -ffp-contract=off -fno-strict-aliasing -fno-exceptions -fno-rtti $(MODULE_FLAGS) \
  $(or $(SHIM_SANITIZERS),-fsanitize=alignment -fsanitize-undefined-trap-on-error)
SHIM_WARNINGS = $(WARNINGS) -Wno-unknown-pragmas -Wno-pass-failed -Wno-missing-field-initializers
shim_objects = $(patsubst %,$(SHIM_OUT)/%.o,$1)
SHIM_PATH = $(abspath $(SHIM_OUT)/libshim.so)
SHIM_KERNELS = $(filter-out $(addprefix kernels/cuda/,device.cu),$(GPU_SOURCES))

$(SHIM_OUT)/%.c.o: %.c tests/cuda/build.mk
	@mkdir -p $(@D)
	$(Q)$(COMPILE_KERNEL)

$(SHIM_OUT)/%.o: % tests/cuda/build.mk
	@mkdir -p $(@D)
	$(Q)$(CC) -x c++ $(SHIM_CPPFLAGS) $(SHIM_FLAGS) $(SHIM_WARNINGS) -MMD -MP -c $< -o $@

$(SHIM_OUT)/kernels.so: $(call shim_objects,$(SHIM_KERNELS) tests/cuda/shim/module.c)
$(SHIM_OUT)/fake.so: $(call shim_objects,kernels/cuda/gpu.cu \
  $(addprefix tests/cuda/fixtures/,fake_device.c reverse.c launches.cu))
$(SHIM_OUT)/clocked.so: $(call shim_objects,tests/cuda/fixtures/clocked.cu)
$(addprefix $(SHIM_OUT)/,kernels.so fake.so clocked.so): $(SHIM_OUT)/libshim.so
	$(Q)$(call link_module,$(CC),$(SHIM_PATH) -Xlinker -rpath=$(dir $(SHIM_PATH)) -lm)

$(SHIM_OUT)/libshim.so: $(call shim_objects,$(wildcard tests/cuda/shim/*.cc))
$(SHIM_OUT)/libnvidia-ml.so.1: $(call shim_objects,tests/cuda/fixtures/nvml.c)
$(SHIM_OUT)/libshim.so $(SHIM_OUT)/libnvidia-ml.so.1:
	$(Q)$(call link_module,$(CC),-Xlinker -soname=$(@F) -lm)

check-cuda-kernels: $(SHIM_OUT)/kernels.so
check-cuda-kernels: TEST_ENVIRONMENT += SHIM_MODULE=$(abspath $(SHIM_OUT)/kernels.so)
check-cuda-device: $(SHIM_OUT)/fake.so
check-cuda-device: TEST_ENVIRONMENT += FAKE_MODULE=$(abspath $(SHIM_OUT)/fake.so)
check-cuda-clock: $(SHIM_OUT)/clocked.so $(SHIM_OUT)/libnvidia-ml.so.1
check-cuda-clock: TEST_ENVIRONMENT += SHIM_FOLDER=$(abspath $(SHIM_OUT))

.PHONY: check-on-shim
check-on-shim: $(TOOL) $(SHIM_OUT)/libshim.so ## check your own .cu file with no GPU: FILE=blur.cu
	$(if $(FILE),,$(error name the file: make check-on-shim FILE=blur.cu))
	$(Q)NVCC=$(abspath tests/cuda/shim/nvcc) SHIM_LIBRARY=$(SHIM_PATH) \
	  $(ABBA) check --side $(call quote,$(FILE))

tidy/tests/cuda/shim/%.cc: TIDY_FLAGS = $(SHIM_CPPFLAGS)

# The faulty launches again, for a real GPU.
GPU_FAULTS_MODULE = $(CUDA_OUT)/faults.so
$(GPU_FAULTS_MODULE): $(CUDA_OUT)/tests/cuda/fixtures/launches.o \
  $(GPU_COMMON_OBJECTS) $(call shim_objects,tests/cuda/fixtures/reverse.c)
	$(Q)$(call link_cuda)

EXTRA_CHECKS += check-cuda-nvcc check-cuda-portable
check-cuda-portable: portable $(SHIM_OUT)/libshim.so
	$(Q)SHIM_LIBRARY=$(SHIM_PATH) tests/cuda/check-portable

check-cuda-nvcc: $(TOOL)
	$(Q)$(TEST_ENVIRONMENT) NVCC=$(call quote,$(NVCC)) tests/cuda/check-nvcc

GPU_REPORT = plots/out/gpu
# PyTorch is seldom in the system's Python, which the Makefile goes on to choose.
GPU_PYTHON := $(or $(PYTHON),python3)
GPU_SECONDS = 540
.PHONY: gpu-report
gpu-report: $(if $(CARRIED),,$(TOOL)) $(if $(NVCC_PATH),$(GPU_FAULTS_MODULE)) ## check and measure on an NVIDIA GPU: [GPU_REPORT=plots/out/gpu] [GPU_SECONDS=540] [PYTHON=python3]
	$(if $(NVCC_PATH),,$(error $(NVCC) was not found: gpu-report needs the CUDA Toolkit))
	$(Q)GPU_SECONDS=$(call quote,$(GPU_SECONDS)) \
	  PYTHON=$(call quote,$(GPU_PYTHON)) \
	  scripts/studies/gpu-report $(or $(CARRIED),$(ABBA)) $(GPU_FAULTS_MODULE) $(call quote,$(GPU_REPORT))
