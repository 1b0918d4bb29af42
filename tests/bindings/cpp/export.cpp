// Export, with each option and its errors.
#include "check.hpp"

int main() {
  using hotexpr::export_as, hotexpr::ExportOptions;
  const hotexpr::Function f("-(k)*x*s", "x, s; k");
  assert(export_as(f.program(), "formula") == "-k*x*s");

  ExportOptions options;
  options.precision("float").form("ode").arguments("y, q, dy, now").time("s");
  const std::string text = export_as(f.program(), "c", "rhs", options);
  assert(mentions(text, "void rhs(float *dy, const float *y, const float *q, float now)"));
  assert(mentions(text, "dy[0] = -k*x*now;"));

  assert(STATUS_OF(options.form("pde")) == HX_ERROR_INVALID_ARGUMENT);
  assert(STATUS_OF(export_as(f.program(), "stan", "f", options)) == HX_ERROR_UNSUPPORTED_OPERATION);

  // What only C can get wrong.
  char *exported = nullptr;
  assert(hx_program_export(f.program().handle(), "c", nullptr, &exported, nullptr) == HX_OK);
  assert(mentions(exported, "void f("));
  hx_string_free(exported);
  assert(hx_program_export(nullptr, "c", "f", &exported, nullptr) == HX_ERROR_INVALID_ARGUMENT);
  assert(exported == nullptr);
  assert(hx_program_export(f.program().handle(), nullptr, "f", &exported, nullptr) != HX_OK);
  assert(hx_program_export(f.program().handle(), "c", "f", nullptr, nullptr) != HX_OK);
  hx_string_free(nullptr);
}
