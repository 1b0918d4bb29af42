// muParser's interface, on hotexpr's dialect "muparser". It needs C++17.
//
//   mu::Parser parser;
//   parser.DefineVar("x", &x);
//   parser.SetExpr("2*sin(x)");
//   double value = parser.Eval();
//
// What muParser has and this lacks fails to compile, or throws mu::ParserError.
#pragma once

#include <cmath>

#include "detail/callbacks.hpp"
#include "detail/formula.hpp"
#include "detail/text.hpp"
#include "muParserDef.h"
#include "muParserError.h"

namespace mu {

/// One thread at a time may use a parser. A copy shares its code, and reads the same variables.
class Parser {
public:
  using exception_type = ParserError;

  Parser() = default;
  // With no moves, a parser that was moved from is still whole.
  Parser(const Parser &) = default;
  Parser &operator=(const Parser &) = default;
  virtual ~Parser() = default;

  /// The text is checked when it is first needed.
  void SetExpr(const string_type &text) {
    if (text == text_) return;
    text_ = text;
    forget_formula();
  }
  const string_type &GetExpr() const { return text_; }

  /// The value, or the last of several.
  value_type Eval() const {
    if (shortcut_) return shortcut_(formula_);
    int count;
    const value_type *values = Eval(count);
    shortcut_ = formula_.shortcut();
    return values[count - 1];
  }

  /// All the values of a list such as "x + 1, 2*x". They last until the next call.
  value_type *Eval(int &count) const {
    if (!is_bound_) bind();
    translating_errors([&] { formula_.evaluate(); });
    count = GetNumResults();
    return formula_.results.data();
  }

  /// Bulk mode: each variable is an array of `count` numbers.
  void Eval(value_type *results, int count) {
    if (!is_bound_) bind();
    if (count > 0) translating_errors([&] { formula_.evaluate(results, static_cast<std::size_t>(count)); });
  }

  int GetNumResults() const { return static_cast<int>(formula_.results.size()); }

  /// Binding a name again does not compile again.
  void DefineVar(const string_type &name, value_type *value) {
    if (!value) throw ParserError::Found(ecINVALID_VAR_PTR, "the address of '" + name + "' is null", name);
    if (constants_.count(name)) throw ParserError::Found(ecNAME_CONFLICT, "'" + name + "' is a constant", name);
    detail::check_name(name);
    variables_[name] = value;
    unbind();
  }
  void RemoveVar(const string_type &name) { variables_.erase(name), unbind(); }
  void ClearVar() { variables_.clear(), unbind(); }
  const varmap_type &GetVar() const { return variables_; }

  /// Has `factory` define each variable that a formula uses and the host has not defined.
  void SetVarFactory(facfun_type factory, void *data = nullptr) { factory_ = factory, factory_data_ = data; }

  /// The variables of the formula. One that is undefined has a null pointer.
  const varmap_type &GetUsedVar() const {
    if (!formula_) compile();
    used_.clear();
    for (const Input &input : inputs_) used_[input.name] = address_of(input.name);
    return used_;
  }

  /// A constant hides a variable of its name.
  void DefineConst(const string_type &name, value_type value) {
    detail::check_name(name);
    constants_[name] = value;
    forget_formula();
  }
  void ClearConst() { constants_.clear(), forget_formula(); }
  const valmap_type &GetConst() const { return constants_; }

  /// `function` takes doubles, or an array of them and its length. It runs each time that a call of
  /// it is reached, so the last argument changes nothing.
  template <class F> void DefineFun(const string_type &name, F function, bool = true) {
    define(detail::host_function(name, +function), name);
  }

  /// The same for a function that takes `data` first.
  template <class F> void DefineFunUserData(const string_type &name, F function, void *data, bool = true) {
    define(detail::host_function(name, +function, data), name);
  }

  /// Only for "|" with priority 1 and "&" with priority 2, as deal.II defines them.
  void DefineOprt(const string_type &sign, fun_type2 function, unsigned priority = 0,
                  EOprtAssociativity associativity = oaLEFT, bool = false) {
    if (sign != "&" && sign != "|")
      throw ParserError::Found(ecINVALID_BINOP_IDENT, "only '&' and '|' can be defined, not '" + sign + "'", sign);
    if (priority != (sign == "&" ? 2u : 1u) || associativity != oaLEFT)
      throw ParserError::Found(ecOPT_PRI, "'|' needs priority 1 and '&' priority 2, both with oaLEFT", sign);
    DefineFun(sign == "&" ? "_and" : "_or", function);
  }

  /// Our optimiser changes no value, so it stays on.
  void EnableOptimizer(bool = true) {}

private:
  struct Input {
    string_type name;
    /// Those of its first and last uses.
    int position, last_position;
  };

  void define(hotexpr::HostFunction function, const string_type &name) {
    functions_.insert_or_assign(name, std::move(function));
    forget_formula();
  }

  template <class Work> void translating_errors(Work work) const {
    try {
      work();
    } catch (const hotexpr::Error &error) {
      throw detail::translated(error, text_);
    }
  }

  /// Compiles with each name that is no constant as an input, whether it is defined yet or not.
  void compile() const {
    translating_errors([&] {
      hotexpr::Options options;
      options.dialect("muparser");
      std::map<string_type, int> called;
      if (text_.find('&') != text_.npos) called["_and"] = -1;
      if (text_.find('|') != text_.npos) called["_or"] = -1;
      valmap_type constants;
      std::map<string_type, std::size_t> indices;
      std::vector<int> callbacks;
      string_type signature;
      // They keep the order of the text, in which muParser calls the factory.
      inputs_.clear();
      detail::for_each_name(text_, [&](const string_type &name, int position, bool is_called) {
        if (is_called) {
          called.try_emplace(name, position);
          if (functions_.count(name)) callbacks.push_back(position);
        } else if (const auto constant = constants_.find(name); constant != constants_.end()) {
          constants.insert(*constant);
        } else if (const auto [index, is_new] = indices.try_emplace(name, inputs_.size()); is_new) {
          (signature += inputs_.empty() ? "" : ",") += name;
          inputs_.push_back({name, position, position});
        } else {
          inputs_[index->second].last_position = position;
        }
      });
      add_functions(called, options);
      for (const auto &[name, value] : constants) options.constant(name, value);
      formula_ = detail::Formula(hotexpr::Program(text_, signature, options));
      watch_variables_after(callbacks);
    });
  }

  /// `callbacks` has the position of each call of a host's function.
  void watch_variables_after(const std::vector<int> &callbacks) const {
    std::size_t first = detail::first_end_of_call(text_, callbacks);
    if (functions_.count("_and")) first = std::min(first, text_.find('&'));
    if (functions_.count("_or")) first = std::min(first, text_.find('|'));
    for (std::size_t at = 0; at < inputs_.size(); at++) {
      const auto &[name, position, last_position] = inputs_[at];
      if (static_cast<std::size_t>(last_position) > first) formula_.watched.push_back({at, name, last_position});
    }
  }

  void add_functions(const std::map<string_type, int> &called, hotexpr::Options &options) const {
    for (const auto &call : called) {
      const auto function = functions_.find(call.first);
      if (function == functions_.end()) continue;
      // hotexpr ignores the case of a function's name, so it would call this one for both.
      for (const auto &[name, position] : called) {
        if (name != call.first && detail::is_same_but_for_case(name, call.first))
          throw ParserError::Found(ecNAME_CONFLICT, "'" + name + "' differs only in case from '" + call.first + "'",
                                   name, position, text_);
      }
      options.function(function->second);
    }
  }

  value_type *address_of(const string_type &name) const {
    if (const auto known = variables_.find(name); known != variables_.end()) return known->second;
    value_type *made = factory_ ? factory_(name.c_str(), factory_data_) : nullptr;
    return made ? variables_[name] = made : nullptr;
  }

  void bind() const {
    if (!formula_) compile();
    const Input *undefined = nullptr;
    for (std::size_t at = 0; at < inputs_.size(); at++) {
      const Input &input = inputs_[at];
      formula_.sources[at] = address_of(input.name);
      if (!formula_.sources[at] && !undefined) undefined = &input;
    }
    if (undefined) {
      const auto &[name, position, last_position] = *undefined;
      throw ParserError::Found(ecUNASSIGNABLE_TOKEN, "undefined variable '" + name + "' at position " + std::to_string(position),
                               name, position, text_);
    }
    is_bound_ = true;
  }

  void unbind() { is_bound_ = false, shortcut_ = nullptr; }
  void forget_formula() { formula_ = {}, unbind(); }

  // muParser's interface is const where it compiles.
  mutable detail::Formula::Shortcut shortcut_ = nullptr;
  mutable detail::Formula formula_;
  mutable std::vector<Input> inputs_;
  mutable bool is_bound_ = false;
  mutable varmap_type variables_, used_;

  string_type text_;
  valmap_type constants_{{"_e", 2.718281828459045}, {"_pi", 3.141592653589793}};
  std::map<string_type, hotexpr::HostFunction> functions_;
  facfun_type factory_ = nullptr;
  void *factory_data_ = nullptr;
};

using ParserBase = Parser;

} // namespace mu
