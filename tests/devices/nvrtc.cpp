// Stands in for NVRTC. It has the real one compile each text, reads the result for arithmetic that a
// GPU may change, and then compiles the same text for the CPU. With -DMAIN it is a command that does the
// first step on a file, and with a second argument the second step too.
#include <dlfcn.h>
#include <nvrtc.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#define REAL(name) reinterpret_cast<decltype(&name)>(dlsym(real(), #name))

struct _nvrtcProgram {
  std::string text, log, library;
  bool is_for_hardware;
};

namespace {

void *real() {
  static void *builtins = dlopen(NVRTC_FOLDER "/libnvrtc-builtins.so.12.9", RTLD_NOW);
  static void *library = dlopen(NVRTC_FOLDER "/libnvrtc.so.12", RTLD_NOW);
  if (!builtins || !library) std::abort();
  return library;
}

/// What is wrong with the text; empty if nothing is.
std::string faults(const std::string &text, int count, const char *const *options, bool is_exact) {
  nvrtcProgram program;
  std::size_t size;
  REAL(nvrtcCreateProgram)(&program, text.c_str(), nullptr, 0, nullptr, nullptr);
  // For its cache, NVRTC would call private functions of the driver.
  std::vector<const char *> all(options, options + count);
  all.push_back("--no-cache");
  const bool compiles = REAL(nvrtcCompileProgram)(program, count + 1, all.data()) == NVRTC_SUCCESS;
  (compiles ? REAL(nvrtcGetPTXSize) : REAL(nvrtcGetProgramLogSize))(program, &size);
  std::string result(size, '\0');
  (compiles ? REAL(nvrtcGetPTX) : REAL(nvrtcGetProgramLog))(program, result.data());
  REAL(nvrtcDestroyProgram)(&program);
  if (!compiles) return "NVRTC: " + result;
  // The assembler may fuse a product that names no rounding.
  for (const char *loose : {"mul.f32", "mul.f64", ".approx", "div.full", ".ftz"})
    if (is_exact && result.find(loose) != result.npos) return std::string("the PTX has ") + loose;
  return "";
}

nvrtcResult give(const std::string &text, char *room) { return std::strcpy(room, text.c_str()), NVRTC_SUCCESS; }

nvrtcResult measure(const std::string &text, std::size_t *size) { return *size = text.size() + 1, NVRTC_SUCCESS; }

} // namespace

nvrtcResult nvrtcGetNumSupportedArchs(int *count) { return REAL(nvrtcGetNumSupportedArchs)(count); }
nvrtcResult nvrtcGetSupportedArchs(int *list) { return REAL(nvrtcGetSupportedArchs)(list); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *text, const char *, int headers, const char *const *,
                               const char *const *) {
  *program = new _nvrtcProgram{text, "", "", false};
  return headers == 0 ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) { return delete *program, NVRTC_SUCCESS; }

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  static std::atomic<int> serial;
  program->is_for_hardware = count > 0 && std::strstr(options[0], "=sm_");
  program->log = faults(program->text, count, options, true);
  const std::string stem = WORK_FOLDER "/kernel" + std::to_string(getpid()) + "_" + std::to_string(serial++);
  program->library = stem + ".so";
  std::ofstream(stem + ".cu") << program->text;
  const std::string command = "g++ -std=c++17 -O1 -ffp-contract=off -fno-gnu-unique -shared -fPIC -x c++ '" SHIM
                              "' '-DKERNEL_FILE=\"" + stem + ".cu\"' -o '" + program->library + "'";
  if (program->log.empty() && std::system(command.c_str()) != 0) program->log = "g++ refused " + stem + ".cu";
  if (!program->log.empty()) return NVRTC_ERROR_COMPILATION;
  return std::remove((stem + ".cu").c_str()), NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, std::size_t *size) { return measure(program->log, size); }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) { return give(program->log, log); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, std::size_t *size) { return measure(program->library, size); }
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx) { return give(program->library, ptx); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, std::size_t *size) { return measure(program->library, size); }

/// A virtual architecture has no machine code.
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin) {
  return program->is_for_hardware ? give(program->library, cubin) : NVRTC_ERROR_INVALID_INPUT;
}

#ifdef MAIN
int main(int count, char **arguments) {
  std::ifstream file(arguments[1]);
  // Relocatable code keeps the functions that no kernel calls.
  const char *options[] = {"--gpu-architecture=compute_80", "--relocatable-device-code=true"};
  const std::string found = faults({std::istreambuf_iterator<char>(file), {}}, 2, options, count > 2);
  return std::fputs(found.c_str(), stderr), !file.is_open() || !found.empty();
}
#endif
