// Stands in for NVIDIA's driver, as its documents describe it, with two devices. Work waits in its
// stream until someone waits for that, so a missing wait gives wrong values. Any misuse aborts.
#include <cuda.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#define REQUIRE(condition) \
  ((condition) ? void() : (std::fprintf(stderr, "%s: not %s\n", __func__, #condition), std::abort()))

struct CUstream_st {
  CUcontext context;
  std::vector<std::function<void()>> work;
};

struct CUctx_st {
  int device;
  unsigned long long id;
  std::vector<CUstream> streams;
};

struct CUfunc_st {
  CUcontext context;
  void *library;
  void (*run)(void **, unsigned, unsigned);
  const unsigned *sizes;
};

namespace {

struct Block {
  std::size_t size;
  int device;
};

std::recursive_mutex mutex;
using Lock = std::lock_guard<std::recursive_mutex>;
std::map<CUdeviceptr, Block> blocks;
thread_local std::vector<CUcontext> stack;
CUcontext primary[2];
bool is_ready;
int modules;

CUcontext current() {
  REQUIRE(!stack.empty());
  return stack.back();
}

CUstream resolved(CUstream stream) {
  if (reinterpret_cast<std::size_t>(stream) <= 2) return current()->streams[0];
  REQUIRE(stream->context == current());
  return stream;
}

const Block *block_of(CUdeviceptr address, std::size_t size) {
  auto found = blocks.upper_bound(address);
  if (found == blocks.begin()) return nullptr;
  --found;
  return address + size <= found->first + found->second.size ? &found->second : nullptr;
}

CUresult enqueue(CUstream stream, std::function<void()> work) {
  const Lock lock(mutex);
  resolved(stream)->work.push_back(std::move(work));
  return CUDA_SUCCESS;
}

} // namespace

/// How many blocks of memory and modules are live.
extern "C" int stand_in_live_count() { return static_cast<int>(blocks.size()) + modules; }

CUresult cuInit(unsigned flags) {
  REQUIRE(flags == 0);
  is_ready = !std::getenv("STAND_IN_HAS_NO_DEVICE");
  return is_ready ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *version) { return *version = 12090, CUDA_SUCCESS; }

CUresult cuGetErrorString(CUresult error, const char **text) {
  *text = error == CUDA_ERROR_NO_DEVICE ? "no CUDA-capable device is detected" : "out of memory";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  REQUIRE(is_ready && ordinal >= 0 && ordinal < 2);
  return *device = ordinal, CUDA_SUCCESS;
}

/// The second device is newer than any that NVRTC knows.
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  const bool is_major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  REQUIRE(is_major || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ||
          attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
  return *value = is_major ? (device ? 99 : 9) : 0, CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  const Lock lock(mutex);
  if (!primary[device]) {
    primary[device] = new CUctx_st{device, 7ull + device, {}};
    primary[device]->streams.push_back(new CUstream_st{primary[device], {}});
  }
  return *context = primary[device], CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) { return *context = stack.empty() ? nullptr : stack.back(), CUDA_SUCCESS; }
CUresult cuCtxGetDevice(CUdevice *device) { return *device = current()->device, CUDA_SUCCESS; }
CUresult cuCtxGetId(CUcontext context, unsigned long long *id) { return *id = context->id, CUDA_SUCCESS; }
CUresult cuCtxPushCurrent(CUcontext context) { return stack.push_back(context), CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext *context) { return *context = current(), stack.pop_back(), CUDA_SUCCESS; }
CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) { return *context = stream->context, CUDA_SUCCESS; }

CUresult cuStreamCreate(CUstream *stream, unsigned) {
  const Lock lock(mutex);
  current()->streams.push_back(*stream = new CUstream_st{current(), {}});
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) { return resolved(stream)->work.empty() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY; }

CUresult cuStreamSynchronize(CUstream stream) {
  const Lock lock(mutex);
  for (const auto &work : resolved(stream)->work) work();
  resolved(stream)->work.clear();
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  const Lock lock(mutex);
  for (CUstream stream : current()->streams) cuStreamSynchronize(stream);
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  const Lock lock(mutex);
  REQUIRE(attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
  const Block *block = block_of(address, 1);
  return block ? (*static_cast<int *>(value) = block->device, CUDA_SUCCESS) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAlloc(CUdeviceptr *address, std::size_t size) {
  const Lock lock(mutex);
  REQUIRE(size > 0);
  if (std::getenv("STAND_IN_HAS_NO_MEMORY")) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = reinterpret_cast<CUdeviceptr>(std::memset(std::malloc(size), 0xab, size));
  return blocks[*address] = {size, current()->device}, CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  const Lock lock(mutex);
  REQUIRE(blocks.erase(address) == 1);
  return std::free(reinterpret_cast<void *>(address)), CUDA_SUCCESS;
}

CUresult cuMemAllocAsync(CUdeviceptr *address, std::size_t size, CUstream stream) {
  return resolved(stream), cuMemAlloc(address, size);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return enqueue(stream, [=] { cuMemFree(address); });
}

/// Memory that is not pinned has been staged when the call returns.
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, std::size_t size, CUstream stream) {
  return enqueue(stream, [=, staged = std::string(static_cast<const char *>(from), size)] {
    REQUIRE(block_of(to, size));
    std::memcpy(reinterpret_cast<void *>(to), staged.data(), size);
  });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, std::size_t size, CUstream stream) {
  return enqueue(stream, [=] {
    REQUIRE(block_of(from, size));
    std::memcpy(to, reinterpret_cast<void *>(from), size);
  });
}

/// The stand-in for NVRTC gives the name of a library for the CPU.
CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  const Lock lock(mutex);
  void *library = dlopen(static_cast<const char *>(image), RTLD_NOW);
  REQUIRE(library && std::remove(static_cast<const char *>(image)) == 0);
  const auto run = reinterpret_cast<void (*)(void **, unsigned, unsigned)>(dlsym(library, "run"));
  const auto sizes = *static_cast<const unsigned **>(dlsym(library, "sizes"));
  *module = reinterpret_cast<CUmodule>(new CUfunc_st{current(), library, run, sizes});
  return modules++, CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  *function = reinterpret_cast<CUfunction>(module);
  return dlsym((*function)->library, name) ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleUnload(CUmodule module) {
  const Lock lock(mutex);
  const CUfunction function = reinterpret_cast<CUfunction>(module);
  REQUIRE(function->context == current());
  dlclose(function->library);
  delete function;
  return modules--, CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups, unsigned y, unsigned z, unsigned threads, unsigned rows,
                        unsigned layers, unsigned shared, CUstream stream, void **arguments, void **extra) {
  REQUIRE(function->context == current() && groups > 0 && threads > 0 && threads <= 1024);
  REQUIRE(y * z * rows * layers == 1 && shared == 0 && !extra);
  std::vector<std::string> copies;
  std::size_t total = 0;
  for (const unsigned *size = function->sizes; *size; total += *size++)
    copies.emplace_back(static_cast<const char *>(*arguments++), *size);
  REQUIRE(total <= 4096);
  return enqueue(stream, [=]() mutable {
    std::vector<void *> starts;
    for (std::string &copy : copies) starts.push_back(copy.data());
    function->run(starts.data(), groups, threads);
  });
}
