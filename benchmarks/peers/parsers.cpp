// muParser or ExprTk, as -DMUPARSER or -DEXPRTK says, behind a function like an hx_kernel.
#include <algorithm>
#include <chrono>
#include <deque>
#include <string>
#include <vector>

#ifdef MUPARSER
#include <muParser.h>

struct Engine {
  std::deque<mu::Parser> parts; // its texts have a limit
  std::vector<std::pair<std::string, double *>> variables;

  void define(const char *name, double &variable) { variables.emplace_back(name, &variable); }
  bool compile(size_t part, const std::string &text) try {
    if (part == parts.size()) {
      parts.emplace_back();
      for (auto &[name, variable] : variables) parts.back().DefineVar(name, variable);
    }
    parts[part].SetExpr(text);
    parts[part].Eval(); // it parses at the first use
    return true;
  } catch (mu::ParserError &) {
    return false;
  }
  double value() {
    double last = 0;
    for (auto &part : parts) last = part.Eval();
    return last;
  }
};
#else
#define exprtk_disable_string_capabilities
#define exprtk_disable_rtl_io_file
#define exprtk_disable_rtl_vecops
#include <exprtk.hpp>

struct Engine {
  exprtk::symbol_table<double> table;
  exprtk::expression<double> expression;
  exprtk::parser<double> parser;

  Engine() { expression.register_symbol_table(table); }
  void define(const char *name, double &variable) { table.add_variable(name, variable); }
  bool compile(size_t, const std::string &text) { return parser.compile(text, expression); }
  double value() { return expression.value(); }
};
#endif

struct Function {
  Engine engine;
  std::vector<std::string> texts;
  std::vector<double> variables; // the inputs, the parameters, the definitions, the outputs
  size_t input_count, output_count;

  bool compile() {
    for (size_t part = 0; part < texts.size(); part++)
      if (!engine.compile(part, texts[part])) return false;
    return true;
  }
};

// The lists of names and of texts end with NULL.
extern "C" Function *create(const char **names, const char **texts, const double *params,
                            size_t input_count, size_t param_count, size_t output_count) {
  auto *f = new Function;
  f->input_count = input_count, f->output_count = output_count;
  while (names[f->variables.size()]) f->variables.push_back(0);
  std::copy_n(params, param_count, f->variables.data() + input_count);
  for (double &variable : f->variables) f->engine.define(*names++, variable);
  while (*texts) f->texts.push_back(*texts++);
  return f->compile() ? f : nullptr;
}

// Plain loops: a call of memcpy would cost the peer more than its users pay.
extern "C" __attribute__((optimize("no-tree-loop-distribute-patterns", "no-tree-vectorize"))) void
point(const double *inputs, Function *f, double *outputs) {
  double *variables = f->variables.data();
  for (size_t i = 0; i < f->input_count; i++) variables[i] = inputs[i];
  outputs[f->output_count - 1] = f->engine.value();
  for (size_t i = 0; i + 1 < f->output_count; i++)
    outputs[i] = variables[f->variables.size() - f->output_count + i];
}

// The seconds that so many compilations take, with the parser and its variables set up already.
extern "C" double time_compile(Function *f, size_t repeats) {
  auto start = std::chrono::steady_clock::now();
  while (repeats--) f->compile();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
