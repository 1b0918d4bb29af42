// The features of features.py, through the C API and through hotexpr.hpp. `cpp_prepare` sets one
// up for both. `in` and `out` hold columns of `n` numbers, or `n` boxes or complex numbers.
#include <cmath>
#include <cstring>
#include <hotexpr.hpp>
#include <optional>

namespace {

enum Feature { GRADIENT, TABLE, CALLBACK, COMPLEX, INTERVALS, GRID, EXPORT };
using Complex = std::complex<double>;

Feature feature;
hotexpr::Program program;
hotexpr::Function function, with_c_callback;
std::optional<hotexpr::ComplexFunction> complex_function;
std::optional<hotexpr::Space> grid;

int32_t c_callback(const double *arguments, size_t, double *results, size_t, void *) {
  results[0] = arguments[0] * arguments[0];
  return 0;
}

} // namespace

extern "C" {

void cpp_prepare(int which, const char *source, size_t n) {
  feature = static_cast<Feature>(which);
  hotexpr::Options options;
  options.table("t", {{-2, -1, 0.5, 2}}, {3, 1, 4, 1});
  hotexpr::Options c_options = options;
  options.function({"g", [](double x) { return x * x; }});
  hx_host_function square{};
  square.name = "g", square.arity = 1, square.callback = c_callback;
  hx_options_add_function(c_options.handle(), &square, nullptr);
  if (feature == COMPLEX) return void(complex_function.emplace(source));

  program = hotexpr::Program(source, "x, y, z", options);
  if (feature == GRADIENT) program = hotexpr::value_and_gradient(program);
  if (feature != EXPORT) function = hotexpr::Function(program);
  if (feature == CALLBACK) with_c_callback = hotexpr::Function(source, "x, y, z", c_options);
  const auto axis = hotexpr::Space::range(0, 0.25, std::lround(std::cbrt(n)));
  grid = hotexpr::Space::product({axis, axis, axis});
}

void c_feature(size_t repeats, size_t n, double *in, double *out) {
  const ptrdiff_t stride = sizeof(double);
  hx_array inputs[3], outputs[4];
  for (size_t k = 0; k < 3; k++) inputs[k] = {in + k * n, 1, &n, &stride};
  for (size_t k = 0; k < 4; k++) outputs[k] = {out + k * n, 1, &n, &stride};
  const hx_prepared *prepared = (feature == CALLBACK ? with_c_callback : function).handle();
  char *text;
  while (repeats--) switch (feature) {
    case COMPLEX:
      hx_prepared_eval_complex(complex_function->parts().handle(), n, &in, 1, &out, 1, nullptr);
      break;
    case INTERVALS:
      hx_eval_intervals(program.handle(), n, reinterpret_cast<hx_interval *>(in), 3, nullptr, 0,
                        reinterpret_cast<hx_interval *>(out), 1, nullptr, nullptr);
      break;
    case GRID:
      hx_prepared_sweep(prepared, grid->handle(), outputs, 1, nullptr);
      break;
    case EXPORT:
      hx_program_export(program.handle(), "c", "f", &text, nullptr);
      *out = static_cast<double>(std::strlen(text));
      hx_string_free(text);
      break;
    default:
      hx_prepared_eval_arrays(prepared, inputs, 3, outputs, feature == GRADIENT ? 4 : 1, nullptr);
    }
}

void cpp_feature(size_t repeats, size_t n, double *in, double *out) {
  const hotexpr::Column<const double> x(in, n), y(in + n, n), z(in + 2 * n, n);
  while (repeats--) switch (feature) {
    case GRADIENT:
      function.evaluate({x, y, z}, {{out, n}, {out + n, n}, {out + 2 * n, n}, {out + 3 * n, n}});
      break;
    case COMPLEX:
      complex_function->evaluate({{reinterpret_cast<Complex *>(in), n}},
                                 {{reinterpret_cast<Complex *>(out), n}});
      break;
    case INTERVALS: {
      const auto ranges = hotexpr::eval_interval(program, {reinterpret_cast<hx_interval *>(in), 3 * n});
      for (size_t i = 0; i < n && !repeats; i++) out[2 * i] = ranges[i].lo, out[2 * i + 1] = ranges[i].hi;
      break;
    }
    case GRID:
      hotexpr::sweep(function, *grid, {{out, n}});
      break;
    case EXPORT:
      *out = static_cast<double>(hotexpr::export_as(program, "c").size());
      break;
    default:
      function.evaluate({x, y, z}, {{out, n}});
    }
}
}
