// Stands in for NVRTC. It has the real one compile each text, reads the result for arithmetic that a
// GPU may change, and then compiles the same text for the CPU. With -DMAIN it is a command that compiles
// a file. With a second argument, that also fails unless the arithmetic stays as it was written.
#include <dlfcn.h>
#include <nvrtc.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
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

/// The first line that approximates, or that the assembler may fuse: a sum and a product that name no rounding.
std::string first_inexact(const std::string &ptx) {
  std::istringstream lines(ptx);
  std::set<std::string> products;
  for (std::string line; std::getline(lines, line);) {
    for (const char *loose : {".approx", "div.full", ".ftz"})
      if (line.find(loose) != line.npos) return line;
    std::istringstream words(line);
    std::string name, result, operand;
    words >> name >> result;
    if (name == "}" && line == name) products.clear();
    if (name == "mul.f32" || name == "mul.f64") products.insert(result.substr(0, result.size() - 1));
    const bool is_sum = name.rfind("add.f", 0) == 0 || name.rfind("sub.f", 0) == 0 || name.rfind("neg.f", 0) == 0;
    while (is_sum && words >> operand)
      if (products.count(operand.substr(0, operand.size() - 1))) return line;
  }
  return "";
}

/// The PTX, or else the log.
bool compile(const std::string &text, std::vector<const char *> options, std::string &result) {
  nvrtcProgram program;
  std::size_t size;
  REAL(nvrtcCreateProgram)(&program, text.c_str(), nullptr, 0, nullptr, nullptr);
  // For its cache, NVRTC would call private functions of the driver.
  options.push_back("--no-cache");
  const bool compiles = REAL(nvrtcCompileProgram)(program, options.size(), options.data()) == NVRTC_SUCCESS;
  (compiles ? REAL(nvrtcGetPTXSize) : REAL(nvrtcGetProgramLogSize))(program, &size);
  result.assign(size, '\0');
  (compiles ? REAL(nvrtcGetPTX) : REAL(nvrtcGetProgramLog))(program, result.data());
  REAL(nvrtcDestroyProgram)(&program);
  return compiles;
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
  std::string result;
  program->log = compile(program->text, {options, options + count}, result) ? first_inexact(result) : "NVRTC: " + result;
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
std::size_t count_fused(const std::string &ptx) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = ptx.find("fma.rn", at + 1)) != ptx.npos;) count++;
  return count;
}

int main(int count, char **arguments) {
  std::ifstream file(arguments[1]);
  const std::string text{std::istreambuf_iterator<char>(file), {}};
  // Relocatable code keeps the functions that no kernel calls.
  std::vector<const char *> options{"--gpu-architecture=compute_80", "--relocatable-device-code=true"};
  std::string ptx, unfused, fault;
  if (text.empty() || !compile(text, options, ptx)) {
    fault = "NVRTC: " + ptx;
  } else if (count > 2) {
    options.push_back("--fmad=false");
    const bool is_alike = compile(text, options, unfused) && count_fused(ptx) == count_fused(unfused);
    fault = is_alike ? first_inexact(ptx) : "NVRTC has fused a product and a sum";
  }
  return std::fputs(fault.c_str(), stderr), !fault.empty();
}
#endif
