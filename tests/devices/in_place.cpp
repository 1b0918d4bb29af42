// Calls on a device's own memory, beside the same calls on the CPU. With -DCUDA it uses CUDA's
// driver, and otherwise OpenCL.
#include <hotexpr.hpp>
#include <hotexpr/evaluator.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#define CHECK(condition) \
  ((condition) ? void() : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition), std::exit(1)))

#ifdef CUDA
#include <cuda.h>
#include <dlfcn.h>

const char *const DEVICE = "cuda";
CUstream queue;

void start() {
  CUdevice device;
  CUcontext context;
  CHECK(!cuInit(0) && !cuDeviceGet(&device, std::getenv("SECOND_DEVICE") ? 1 : 0));
  CHECK(!cuDevicePrimaryCtxRetain(&context, device) && !cuCtxPushCurrent(context));
  CHECK(!cuStreamCreate(&queue, CU_STREAM_NON_BLOCKING));
}

void *upload(const void *from, std::size_t size) {
  CUdeviceptr address;
  CHECK(!cuMemAlloc(&address, size) && !cuMemcpyHtoDAsync(address, from, size, queue));
  return reinterpret_cast<void *>(address);
}

void download(void *memory, void *to, std::size_t size) {
  CHECK(!cuMemcpyDtoHAsync(to, reinterpret_cast<CUdeviceptr>(memory), size, queue) && !cuStreamSynchronize(queue));
}

void release(void *memory) { CHECK(!cuStreamSynchronize(queue) && !cuMemFree(reinterpret_cast<CUdeviceptr>(memory))); }
#else
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

const char *const DEVICE = "opencl";
cl_context context;
cl_command_queue queue;

void start() {
  cl_platform_id platform;
  cl_device_id device;
  CHECK(!clGetPlatformIDs(1, &platform, nullptr) && !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  CHECK((queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr)));
}

void *upload(const void *from, std::size_t size) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, const_cast<void *>(from), nullptr);
}

void download(void *memory, void *to, std::size_t size) {
  CHECK(!clEnqueueReadBuffer(queue, static_cast<cl_mem>(memory), CL_TRUE, 0, size, to, 0, nullptr, nullptr));
}

void release(void *memory) { CHECK(!clReleaseMemObject(static_cast<cl_mem>(memory))); }
#endif

using hotexpr::DeviceArray;
using hotexpr::evaluate_on_device;

hotexpr::Program on_device(const std::string &source, const std::string &signature) {
  return hotexpr::Program(source, signature.c_str(), hotexpr::Options().device(DEVICE));
}

/// The same numbers on both sides.
template <class T> struct Mirrored {
  explicit Mirrored(std::size_t count) : host(count) {
    for (std::size_t at = 0; at < count; at++) host[at] = static_cast<T>(at % 97) / 7 - 2;
    memory = upload(host.data(), count * sizeof(T));
  }
  ~Mirrored() { release(memory); }

  std::vector<T> fetched() const {
    std::vector<T> numbers(host.size());
    download(memory, numbers.data(), numbers.size() * sizeof(T));
    return numbers;
  }
  bool agrees() const { return std::memcmp(fetched().data(), host.data(), host.size() * sizeof(T)) == 0; }
  operator DeviceArray<T>() const { return {memory, host.size()}; }

  std::vector<T> host;
  void *memory;
};

template <class Call> hotexpr::Error error_of(Call call) {
  try {
    call();
  } catch (const hotexpr::Error &error) {
    return error;
  }
  CHECK(false);
  std::abort();
}

#define REFUSED(words, ...) CHECK(std::strstr(error_of([&] { __VA_ARGS__; }).what(), words))

/// Four axes, of which the inputs lie along different ones, one of them backwards.
template <class T> void broadcasts_and_reads_arrays() {
  const char *source = "a*sin(x) + exp(a/3)*y + q[floor(abs(y))%3] + sum([r[1] for r in m]) + size(none)\n"
                       "choose(floor(abs(x)), [5, 1, 2, 0, 7, 3, 9, 4, 6, 8, 2, 2, 1]) + z";
  const char *signature = "x, y, z; a, unused[], q[], m[][2], none[]";
  constexpr std::ptrdiff_t size = sizeof(T);
  Mirrored<T> x(15), y(14), z(2), entries(12), pairs(2 * 3 * 5 * 7 * 2);
  const auto field = [&](int at) {
    return DeviceArray<T>(pairs.memory, {2, 3, 5, 7}, {210 * size, 70 * size, 14 * size, 2 * size}, at * size);
  };
  const DeviceArray<T> none(nullptr, 0);
  evaluate_on_device<T>(on_device(source, signature), queue,
                        {{x.memory, {3, 5, 1}, {size, 3 * size, 0}}, {y.memory, {7}, {-2 * size}, 12 * size},
                         {z.memory, {2, 1, 1, 1}, {size, 0, 0, 0}}},
                        {field(0), field(1)}, {0.1},
                        {none, {entries.memory, {3}, {-size}, 5 * size}, {entries.memory, {6, 2}, {size, 6 * size}}, none});

  const hotexpr::Flat<T> flat(hotexpr::Program(source, signature), {0.1});
  const T *const first = entries.host.data();
  const hotexpr::FlatArray<T> arrays[] = {{nullptr, 0}, {first + 5, 3, -1}, {first, 6, 2, 1, 6}, {nullptr, 0}};
  for (int at = 0; at < 210; at++) {
    const T point[] = {x.host[at / 35 % 3 + at / 7 % 5 * 3], y.host[12 - at % 7 * 2], z.host[at / 105]};
    flat.evaluator().call(point, 3, &pairs.host[2 * at], 2, arrays, 4);
  }
  CHECK(pairs.agrees() && std::isfinite(pairs.host[0]));
}

template <class T> void overwrites_an_input_from_two_threads() {
  const auto program = on_device("log(1 + x*x)", "x");
  Mirrored<T> x(1000), y(77);
  std::thread other([&] { evaluate_on_device<T>(program, queue, {y}, {y}); });
  evaluate_on_device<T>(program, queue, {x}, {x});
  other.join();
  const hotexpr::BasicFunction<T> f("log(1 + x*x)", "x");
  for (Mirrored<T> *each : {&x, &y}) {
    f.evaluate({each->host}, {each->host});
    CHECK(each->agrees());
  }
}

void reports_the_first_point_that_fails() {
  Mirrored<double> x(1000), y(1000);
  const auto error = error_of([&] { evaluate_on_device<double>(on_device("require(x < 3, x, 'small')", "x"), queue, {x}, {y}); });
  CHECK(error.status() == HX_ERROR_DOMAIN && std::strstr(error.what(), "small, at the point with index 35"));
  CHECK(y.fetched()[97] == -2 && std::isnan(y.fetched()[35]));

  const auto options = hotexpr::Options().device(DEVICE).max_iterations(1000);
  const hotexpr::Program endless("require(x != -2, { v = x; while v > 0 { v += 1 }; v }, 'other')", "x", options);
  REFUSED("index 15", evaluate_on_device<double>(endless, queue, {x}, {y}));
}

/// More than a kernel's arguments can describe.
void takes_many_columns() {
  const auto program = on_device("u*2", "u[150]");
  Mirrored<double> rows(150 * 9);
  std::vector<DeviceArray<double>> columns;
  for (std::size_t at = 0; at < 150; at++) columns.push_back({rows.memory, {9}, {150 * 8}, at * 8});
  evaluate_on_device(program, queue, columns, columns);
  for (double &number : rows.host) number *= 2;
  CHECK(rows.agrees());
}

void refuses_misuse() {
  const auto f = on_device("x + 1", "x"), g = on_device("q[x]", "x; q[]"), h = on_device("m[x][0]", "x; m[][2]");
  Mirrored<double> x(10), y(10);
  const auto call = [&](DeviceArray<double> input, DeviceArray<double> output) {
    evaluate_on_device<double>(f, queue, {input}, {output});
  };
  REFUSED("overlaps input 1", call({x.memory, 9}, {x.memory, {9}, {8}, 8}));
  REFUSED("overlaps itself", call(x, {y.memory, {10}, {0}}));
  REFUSED("not aligned", call({x.memory, {9}, {8}, 4}, {y.memory, 9}));
  REFUSED("does not fit", call({x.memory, 9}, y));
  REFUSED("lacks its memory", call({nullptr, 10}, y));
  REFUSED("the arrays", evaluate_on_device<double>(g, queue, {x}, {y}));
  REFUSED("output 1 overlaps the array", evaluate_on_device<double>(g, queue, {x}, {y}, {}, {y}));
  REFUSED("cannot take the shape", evaluate_on_device<double>(h, queue, {x}, {y}, {}, {x}));
  REFUSED("not for a device", evaluate_on_device<double>(hotexpr::Program("x", "x"), queue, {x}, {y}));
  REFUSED("no function 'gamma' (line 1, column 5)", evaluate_on_device<double>(on_device("1 + gamma(x)", "x"), queue, {x}, {y}));
  call({nullptr, 0}, {nullptr, 0});
  CHECK(x.agrees() && y.agrees());
  // Work on parameters alone is the CPU's, which has every function.
  evaluate_on_device<double>(on_device("x + gamma(a)", "x; a"), queue, {x}, {y}, {4});
  CHECK(y.fetched()[0] == 4);
#ifndef CUDA
  REFUSED("outside its buffer", call({x.memory, {10}, {8}, 8}, y));
  REFUSED("outside its buffer", call({x.memory, {10}, {-8}}, y));
  Mirrored<double> whole(1024);
  const cl_buffer_region region{4096, 4096};
  const cl_mem part = clCreateSubBuffer(static_cast<cl_mem>(whole.memory), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  REFUSED("overlaps input 1", call({whole.memory, {512}, {8}, 8}, {part, 512}));
  release(part);
  REFUSED("need a queue", evaluate_on_device<double>(f, nullptr, {x}, {y}));
#endif
}

#ifdef CUDA
void keeps_to_its_stream_and_leaves_nothing(int (*live_count)()) {
  {
    const auto f = on_device("choose(x, [k*k/3 for k in range(50)])", "x");
    Mirrored<double> x(10), y(10);
    evaluate_on_device<double>(f, queue, {x}, {y});
    CHECK(cuStreamQuery(queue) == CUDA_ERROR_NOT_READY && !cuStreamSynchronize(queue));
    // A thread without a context finds the device by the memory, and waits.
    std::thread([&] {
      CUcontext left;
      evaluate_on_device<double>(f, nullptr, {y}, {x});
      CHECK(!cuCtxGetCurrent(&left) && !left);
    }).join();
    CHECK(!cuStreamQuery(nullptr));
    REFUSED("device's memory", evaluate_on_device<double>(f, queue, {{x.host.data(), 10}}, {y}));
    const auto failing = on_device("require(x, x, '')", "x");
    setenv("STAND_IN_HAS_NO_MEMORY", "", 1);
    CHECK(error_of([&] { evaluate_on_device<double>(failing, queue, {x}, {y}); }).status() == HX_ERROR_LIMIT);
    unsetenv("STAND_IN_HAS_NO_MEMORY");
  }
  CHECK(live_count() == 0);
}
#endif

int main() {
  start();
  broadcasts_and_reads_arrays<double>();
  broadcasts_and_reads_arrays<float>();
  overwrites_an_input_from_two_threads<double>();
  overwrites_an_input_from_two_threads<float>();
  reports_the_first_point_that_fails();
  takes_many_columns();
  refuses_misuse();
#ifdef CUDA
  if (void *live_count = dlsym(RTLD_DEFAULT, "stand_in_live_count"))
    keeps_to_its_stream_and_leaves_nothing(reinterpret_cast<int (*)()>(live_count));
#endif
}
