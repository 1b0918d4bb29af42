#include "check.hpp"

using namespace hotexpr;
using Numbers = std::vector<double>;
using Indices = std::vector<std::size_t>;

static Numbers at(const Program &program, Span<const double> inputs) {
  Numbers outputs(program.output_count());
  Function(program).call(inputs, outputs);
  return outputs;
}

static void derivatives(const Program &program) {
  assert(at(jacobian(program), {3, 5}) == (Numbers{5, 3, 0, 10}));
  assert(at(value_and_gradient(program, "y"), {3, 5}) == (Numbers{15, 25, 3, 10}));
  assert(at(hessian(program, "y"), {3, 5}) == (Numbers{0, 2}));
  assert(at(jvp(program), {3, 5, 1, 10}) == (Numbers{35, 100}));
  assert(at(vjp(program), {3, 5, 1, 10}) == (Numbers{5, 103}));
  const auto [values, pattern] = sparse_jacobian(program, std::nullopt, HX_CSC);
  assert(at(values, {3, 5}) == (Numbers{5, 3, 10}));
  assert(pattern.starts == (Indices{0, 1, 3}) && pattern.indices == (Indices{0, 0, 1}));
  assert(sparse_hessian(program).pattern.starts == (Indices{0, 1, 2, 2, 3}));
  assert(dependencies(program, "x").starts == (Indices{0, 1, 1}));
  assert(STATUS_OF(sparse_jacobian(program, "z")) == HX_ERROR_UNDEFINED_VARIABLE);
}

static void transforms(const Program &program) {
  assert(at(substitute(program, "y", "t + 1"), {3, 5}) == (Numbers{18, 36}));
  assert(at(bind_values(program, "x", {2}), {5}) == (Numbers{10, 25}));
  assert(at(merge({select(program, "g"), select_indices(program, {0})}), {3, 5}) == (Numbers{25, 15}));
  assert(at(scatter(program, {2, 0}, 3), {3, 5}) == (Numbers{25, 0, 15}));
  assert(at(compile_each({"x + 1", "2*x"}), {3}) == (Numbers{4, 6}));
  std::vector<float> array(5, -1);
  ScatterF32(jacobian(program), {0, 1, 2, 4}, 5, true).call({3, 5}, {}, array);
  assert(array == (std::vector<float>{5, 3, -1, -1, 10}));
}

static void building() {
  const Builder builder("x, y");
  const Expr x = builder.variable("x"), y = builder.variable("y");
  Expr sum = 0;
  for (int k = 1; k <= 3; k++) sum += pow(x, k);
  const Expr choice = where(x < y && !(x == 0), -x / 2, call("max", {x, y, 7}));
  const Program program = builder.program({sum, diff(sum, x), choice, builder.parse("x*y") % 4, 1});
  assert(at(program, {2, 3}) == (Numbers{14, 17, -1, 2, 1}));
  assert(at(program, {0, 3})[2] == 7);
  assert(STATUS_OF(x + Builder().variable("x")) == HX_ERROR_INVALID_ARGUMENT);
  assert(STATUS_OF(Expr(1) + 2) == HX_ERROR_INVALID_ARGUMENT);
}

int main() {
  const Program program("f = x*y; g = y^2");
  derivatives(program);
  transforms(program);
  building();
  const Tape tape(program);
  assert(tape.instructions().data()[*tape.outputs().begin()].op == std::string("mul"));
  assert(tape.operation_counts().at("mul") == 2 && mentions(tape.text(), "input y"));
  assert(!disassemble(program).empty());
  const Program portable("x", "x", Options().max_isa("portable"));
  assert(STATUS_OF(disassemble_batch(portable)) == HX_ERROR_UNSUPPORTED_OPERATION);
}
