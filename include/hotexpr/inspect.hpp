// What a program has become: its tape, and its machine code.
#pragma once

#include <map>

#include "program.hpp"
#include "span.hpp"

namespace hotexpr {

/// What a program computes, after folding and sharing. What it returns is valid while it lives.
class Tape {
public:
  explicit Tape(const Program &program)
      : handle_(detail::make<hx_tape *>(hx_tape_new, program.handle())) {}

  Span<const hx_instruction> instructions() const { return list<hx_instruction>(hx_tape_instructions); }
  /// The instruction that gives each output.
  Span<const std::size_t> outputs() const { return list<std::size_t>(hx_tape_outputs); }
  /// The numbers that a "lookup" with this index reads.
  Span<const double> table(std::size_t index) const { return list<double>(hx_tape_table, index); }

  std::map<std::string, std::size_t> operation_counts() const {
    std::map<std::string, std::size_t> counts;
    for (const auto &[op, count] : list<hx_operation_count>(hx_tape_operation_counts))
      counts[op] = count;
    return counts;
  }

  std::string text() const { return detail::make_text(hx_tape_text, handle_.get()); }

private:
  template <class T, class F, class... Args> Span<const T> list(F function, Args... args) const {
    std::size_t count = 0;
    const T *items = function(handle_.get(), args..., &count);
    return {items, count};
  }

  detail::Owned<hx_tape, hx_tape_free> handle_;
};

/// The machine code for one point, in double.
inline std::string disassemble(const Program &program) {
  const detail::Owned<hx_jit, hx_jit_free> jit(detail::make<hx_jit *>(hx_jit_new, program.handle()));
  return detail::make_text(hx_jit_disassemble, jit.get());
}

/// The machine code for columns, in double.
inline std::string disassemble_batch(const Program &program) {
  const detail::Owned<hx_batch, hx_batch_free> batch(
      detail::make<hx_batch *>(hx_batch_new, program.handle()));
  return detail::make_text(hx_batch_disassemble, batch.get());
}

} // namespace hotexpr
