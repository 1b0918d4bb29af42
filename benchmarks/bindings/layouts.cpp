// Calls on awkward data, each beside the same work on plain data or in a plain C++ loop.
#include <cmath>
#include <functional>
#include <hotexpr.hpp>
#include <memory>
#include <random>

namespace {

using hotexpr::Column;
template <class T> using Numbers = std::shared_ptr<T[]>;
using Work = std::function<void()>;

struct Row {
  std::string title;
  Work reference, ours;
};

template <class T> Numbers<T> numbers(size_t count) {
  constexpr std::align_val_t page{4096};
  Numbers<T> made(new (page) T[count], [](T *start) { operator delete[](start, page); });
  std::minstd_rand random(1);
  for (size_t i = 0; i < count; i++) made[i] = std::uniform_real_distribution<T>(1, 2)(random);
  return made;
}

/// Where each column starts in a table, counted in numbers, and the step from point to point.
struct Layout {
  std::vector<size_t> inputs, outputs;
  size_t step = 1;
};

Layout rows(size_t inputs, size_t outputs, size_t pitch) {
  Layout layout;
  for (size_t i = 0; i < inputs + outputs; i++)
    (i < inputs ? layout.inputs : layout.outputs).push_back(i * pitch);
  return layout;
}

/// With `scalars`, that many of the last inputs are one number each.
template <class T>
Work evaluate(const hotexpr::BasicFunction<T> &f, size_t n, const Layout &layout,
              size_t scalars = 0) {
  const size_t last = std::max(layout.inputs.back(), layout.outputs.back());
  const auto table = numbers<T>(last + n * layout.step);
  const std::ptrdiff_t stride = layout.step * sizeof(T);
  std::vector<Column<const T>> inputs;
  std::vector<Column<T>> outputs;
  for (size_t at : layout.inputs)
    inputs.emplace_back(&table[at], inputs.size() + scalars < layout.inputs.size() ? n : 1, stride);
  for (size_t at : layout.outputs) outputs.emplace_back(&table[at], n, stride);
  return [f, table, inputs, outputs] { f.evaluate(inputs, outputs); };
}

/// A call of the C API on plain columns. Of the first input's numbers, `nan_share` are NaN.
Work in_c(const hotexpr::Program &program, size_t n, size_t pitch, bool checked = false,
          double nan_share = 0) {
  const size_t from = program.input_count(), to = program.output_count();
  const auto table = numbers<double>((from + to) * pitch);
  for (size_t i = 0; i < n; i++) table[i] = table[i] < 1 + nan_share ? NAN : table[i];
  std::vector<double *> starts;
  for (size_t i = 0; i < from + to; i++) starts.push_back(&table[i * pitch]);
  const std::shared_ptr<hx_batch> batch(
      hotexpr::detail::make<hx_batch *>(hx_batch_new, program.handle()), hx_batch_free);
  return [=, table = table] {
    const auto call = [&](auto function, auto handle) {
      hotexpr::detail::check(function, handle, n, starts.data(), from, nullptr, size_t{0},
                             starts.data() + from, to);
    };
    checked ? call(hx_eval_checked_batch, program.handle()) : call(hx_batch_eval, batch.get());
  };
}

struct Particle {
  float x, y, z, vx, vy, vz, age, id, color[4];
};

float pcg(uint32_t id, uint32_t frame, uint32_t k) {
  const uint32_t state = (id * 3 + k + frame * 0x9e3779b9u) * 747796405u + 2891336453u;
  const uint32_t word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
  return ((word >> 22 ^ word) >> 8) * 0x1p-24f;
}

template <bool Jitters> Work particles_in_cpp(size_t n) {
  return [n, table = numbers<float>(12 * n), dt = 0.01f, frame = 7u] {
    for (Particle *p = reinterpret_cast<Particle *>(table.get()), *end = p + n; p < end; p++) {
      const auto kick = [&](uint32_t k) { return Jitters ? pcg(p->id, frame, k) - 0.5f : p->id; };
      p->vx += dt * (kick(0) - p->vx);
      p->vy += dt * (kick(1) - p->vy - 9.8f);
      p->vz += dt * (kick(2) - p->vz);
      p->x += dt * p->vx, p->y += dt * p->vy, p->z += dt * p->vz, p->age += dt;
    }
  };
}

hotexpr::FunctionF32 particles(const std::string &kick) {
  hotexpr::FunctionF32 f("kick(k) = " + kick +
                             "; u = vx + dt*(kick(0) - vx); v = vy + dt*(kick(1) - vy - 9.8);"
                             "w = vz + dt*(kick(2) - vz); x + dt*u; y + dt*v; z + dt*w;"
                             "u; v; w; age + dt",
                         "x, y, z, vx, vy, vz, age, id; dt, frame");
  f.set("dt", 0.01f).set("frame", 7);
  return f;
}

std::vector<Row> all_rows() {
  std::vector<Row> all;
  const auto add = [&](std::string title, size_t n, Work reference, Work ours) {
    all.push_back({title + ", " + std::to_string(n) + " points", reference, ours});
  };
  const hotexpr::Function sphere("sqrt(x^2 + y^2 + z^2) - 1", "x, y, z");
  const auto drift = particles("id"), jitter = particles("hash(id, frame, k) - 0.5");
  const Layout structs{{0, 1, 2, 3, 4, 5, 6, 7}, {0, 1, 2, 3, 4, 5, 6}, 12};
  for (size_t n : {8, 32}) {
    const Layout columns = rows(3, 1, n);
    Layout in_place = rows(8, 0, n);
    in_place.outputs = rows(7, 0, n).inputs;
    add("A scalar input: columns", n, evaluate(sphere, n, columns),
        evaluate(sphere, n, columns, 1));
    add("4 fields of structs: columns", n, evaluate(sphere, n, columns),
        evaluate(sphere, n, {{0, 1, 2}, {4}, 6}));
    add("Particles in structs: columns", n, evaluate(drift, n, in_place),
        evaluate(drift, n, structs));
  }
  add("Particles in structs: C++", 100000, particles_in_cpp<false>(100000),
      evaluate(drift, 100000, structs));
  add("The same with three hashes: C++ with PCG", 100000, particles_in_cpp<true>(100000),
      evaluate(jitter, 100000, structs));

  const hotexpr::Function wide("sum(x)", "x[2000]");
  for (size_t n : {4, 256})
    add("2,000 arrays: hx_batch_eval", n, in_c(wide.program(), n, n + 8),
        evaluate(wide, n, rows(2000, 1, n + 8)));
  const hotexpr::Program ring("[x[j]*x[(j + 1) % 100] + 1 for j in range(100)]", "x[100]");
  for (size_t n : {512, 4096})
    add("200 rows that alias: padded rows", n, in_c(ring, n, n + 8), in_c(ring, n, n));
  for (std::string text : {"sqrt(x^2 + y^2 + z^2) - 1", "x*y + y*z + z*x - x*y*z",
                           "log(x)*y + z", "smoothstep(0, 3, x)/(y + exp(-z))"}) {
    const hotexpr::Program program(text, "x, y, z");
    add("Checked " + text + ", 30% NaN: none", 4096, in_c(program, 4096, 4104, true),
        in_c(program, 4096, 4104, true, 0.3));
  }
  return all;
}

const std::vector<Row> &table() {
  static const std::vector<Row> made = all_rows();
  return made;
}

} // namespace

extern "C" {

/// Null past the last row.
const char *layout_title(size_t row) {
  return row < table().size() ? table()[row].title.c_str() : nullptr;
}

void layout_run(size_t row, int is_ours, size_t repeats) {
  const Work &work = is_ours ? table()[row].ours : table()[row].reference;
  while (repeats--) work();
}
}
