// For editors: what a text asks of its host, its tokens, and the functions that there are.
#pragma once

#include "options.hpp"

namespace hotexpr {

/// A piece of a text: its `kind`, such as "number", and its place as an error would give it.
struct Token {
  explicit Token(const hx_text_span &span)
      : kind(span.kind), line(span.line), column(span.column), offset(span.offset),
        length(span.length) {}

  std::string_view kind;
  /// From 1. A column counts characters.
  std::size_t line, column;
  /// In bytes.
  std::size_t offset, length;
};

/// A place where a text uses a name that it does not define.
struct NameUse : Token {
  explicit NameUse(const hx_name_use &use)
      : Token(use.span), name(use.name), shape(use.shape, use.shape + use.rank) {}

  std::string name;
  /// For a variable that the text treats as an array, the least length of each axis, or 0.
  std::vector<std::size_t> shape;
};

/// One way to call a function.
struct CatalogEntry {
  explicit CatalogEntry(const hx_catalog_entry &entry)
      : name(entry.name), arguments(entry.arguments), help(entry.help) {}

  std::string name, arguments, help;
};

/// The names that a text uses and does not define.
struct Outline {
  /// Throws for bad syntax, but not for an unknown name.
  explicit Outline(std::string_view source, const Options &options = {}) {
    const detail::Owned<hx_outline, hx_outline_free> handle(
        detail::make<hx_outline *>(hx_outline_new, detail::Text(source).get(), options.handle()));
    variables = detail::names(hx_outline_variable, handle.get());
    constants = detail::names(hx_outline_constant, handle.get());
    functions = detail::names(hx_outline_function, handle.get());
    unknown_functions = detail::names(hx_outline_unknown_function, handle.get());
    uses = detail::copied<NameUse>(hx_outline_uses, handle.get());
  }

  /// The free names, as they would be the inputs without a signature. Constants are left out.
  std::vector<std::string> variables;
  /// The built-in constants that it uses, such as "e".
  std::vector<std::string> constants;
  /// The functions that it calls, in lower case.
  std::vector<std::string> functions;
  /// Those of them that are neither built in nor in the options.
  std::vector<std::string> unknown_functions;
  /// Each place where such a name stands, in the order of the text.
  std::vector<NameUse> uses;
};

/// The tokens of any text, also an unfinished one.
inline std::vector<Token> tokens(std::string_view source, const Options &options = {}) {
  const detail::Owned<hx_token_list, hx_token_list_free> handle(detail::make<hx_token_list *>(
      hx_token_list_new, detail::Text(source).get(), options.handle()));
  return detail::copied<Token>(hx_token_list_spans, handle.get());
}

/// The built-in functions and those of the options, in alphabetical order.
inline std::vector<CatalogEntry> catalog(const Options &options = {}) {
  const detail::Owned<hx_catalog, hx_catalog_free> handle(
      detail::make<hx_catalog *>(hx_catalog_new, options.handle()));
  return detail::copied<CatalogEntry>(hx_catalog_entries, handle.get());
}

} // namespace hotexpr
