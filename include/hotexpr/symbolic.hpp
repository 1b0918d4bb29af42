// New programs from old: derivatives, substitution, binding, selection and merging.
#pragma once

#include <optional>
#include <vector>

#include "program.hpp"
#include "span.hpp"

namespace hotexpr {

/// Inputs and parameters, as in "x, y". An array's name means its elements; none, all the inputs.
using Names = std::optional<std::string_view>;

/// The places of a sparse matrix's entries, counted from 0.
struct Pattern {
  std::size_t rows = 0, columns = 0;
  /// The first entry of each row (column, for HX_CSC), and then the count of entries.
  std::vector<std::size_t> starts;
  /// The column (row, for HX_CSC) of each entry.
  std::vector<std::size_t> indices;
};

/// A pattern, and the program that gives its entries in order.
struct Sparse {
  Program values;
  Pattern pattern;
};

namespace detail {

inline Pattern take_pattern(hx_pattern *handle, hx_layout layout) {
  const Owned<hx_pattern, hx_pattern_free> owned(handle);
  const std::size_t rows = hx_pattern_row_count(handle), columns = hx_pattern_column_count(handle);
  const std::size_t *starts = hx_pattern_starts(handle), *indices = hx_pattern_indices(handle);
  return {rows, columns, {starts, starts + (layout == HX_CSR ? rows : columns) + 1},
          {indices, indices + hx_pattern_entry_count(handle)}};
}

template <class F> Sparse sparse(F function, const Program &program, Names names, hx_layout layout) {
  hx_program *values = nullptr;
  auto *pattern = make<hx_pattern *>(function, program.handle(), Text(names).get(), layout, &values);
  return {Program(values), take_pattern(pattern, layout)};
}

} // namespace detail

/// d output[i] / d name[j], row by row.
inline Program jacobian(const Program &program, Names names = std::nullopt) {
  return detail::from(hx_program_jacobian, program, detail::Text(names).get());
}

/// The outputs and then their Jacobian, sharing their work.
inline Program value_and_gradient(const Program &program, Names names = std::nullopt) {
  return detail::from(hx_program_value_and_gradient, program, detail::Text(names).get());
}

/// For each output a symmetric matrix of second derivatives, row by row.
inline Program hessian(const Program &program, Names names = std::nullopt) {
  return detail::from(hx_program_hessian, program, detail::Text(names).get());
}

/// The Jacobian times a vector, which follows the inputs: one more for each name.
inline Program jvp(const Program &program, Names names = std::nullopt) {
  return detail::from(hx_program_jvp, program, detail::Text(names).get());
}

/// A vector times the Jacobian. It follows the inputs: one more for each output.
inline Program vjp(const Program &program, Names names = std::nullopt) {
  return detail::from(hx_program_vjp, program, detail::Text(names).get());
}

inline Sparse sparse_jacobian(const Program &program, Names names = std::nullopt,
                              hx_layout layout = HX_CSR) {
  return detail::sparse(hx_program_sparse_jacobian, program, names, layout);
}

inline Sparse sparse_hessian(const Program &program, Names names = std::nullopt,
                             hx_layout layout = HX_CSR) {
  return detail::sparse(hx_program_sparse_hessian, program, names, layout);
}

/// For each output, which of the names it reads, in conditions too.
inline Pattern dependencies(const Program &program, Names names = std::nullopt,
                            hx_layout layout = HX_CSR) {
  return detail::take_pattern(detail::make<hx_pattern *>(hx_program_dependencies, program.handle(),
                                                         detail::Text(names).get(), layout),
                              layout);
}

/// Replaces the names by the outputs of `formulas`, all at once.
inline Program substitute(const Program &program, std::string_view names, std::string_view formulas,
                          Signature signature = std::nullopt) {
  return detail::from(hx_program_substitute, program, detail::Text(names).get(),
                      detail::Text(formulas).get(), detail::Text(signature).get());
}

/// Fixes parameters or inputs, so that work on them is folded.
inline Program bind_values(const Program &program, std::string_view names,
                           Span<const double> values) {
  return detail::from(hx_program_bind, program, detail::Text(names).get(), values.data(),
                      values.size());
}

/// Keeps these outputs, in this order.
inline Program select(const Program &program, std::string_view names) {
  return detail::from(hx_program_select, program, detail::Text(names).get());
}

inline Program select_indices(const Program &program, Span<const std::size_t> indices) {
  return detail::from(hx_program_select_indices, program, indices.data(), indices.size());
}

/// `length` outputs, of which number `indices[i]` is output `i`, and the rest are 0.
inline Program scatter(const Program &program, Span<const std::size_t> indices,
                       std::size_t length) {
  return detail::from(hx_program_scatter, program, indices.data(), indices.size(), length);
}

/// The outputs of all, with variables matched by name, and common work done once.
inline Program merge(Span<const Program> programs) {
  std::vector<const hx_program *> handles;
  for (const Program &program : programs) handles.push_back(program.handle());
  return Program(detail::make<hx_program *>(hx_program_merge, handles.data(), handles.size()));
}

/// Several texts as one program, with an output for each. An error says which text it is in.
inline Program compile_each(const std::vector<std::string> &sources,
                            Signature signature = std::nullopt, const Options &options = {}) {
  std::vector<const char *> texts;
  for (const std::string &source : sources) {
    detail::terminated(source); // throws if it holds a NUL
    texts.push_back(source.c_str());
  }
  return Program(detail::make<hx_program *>(hx_compile_each, texts.data(), texts.size(),
                                            detail::Text(signature).get(), options.handle()));
}

/// Evaluates a program into chosen places of an array, and leaves the rest of it alone.
template <class T> class BasicScatter {
public:
  /// With `skip_zeros`, an output that is zero whatever the inputs is not written.
  BasicScatter(const Program &program, Span<const std::size_t> indices, std::size_t length,
               bool skip_zeros = false)
      : handle_(detail::make<Handle *>(HOTEXPR_TWIN(T, hx_scatter, new), program.handle(),
                                       indices.data(), indices.size(), length, skip_zeros),
                HOTEXPR_TWIN(T, hx_scatter, free)) {}

  void call(Span<const T> inputs, Span<const T> params, Span<T> array) const {
    detail::check(HOTEXPR_TWIN(T, hx_scatter, call), handle_.get(), inputs.data(), inputs.size(),
                  params.data(), params.size(), array.data(), array.size());
  }

private:
  using Handle = std::conditional_t<std::is_same_v<T, double>, hx_scatter, hx_scatter_f32>;
  std::shared_ptr<Handle> handle_;
};

using Scatter = BasicScatter<double>;
using ScatterF32 = BasicScatter<float>;

} // namespace hotexpr
