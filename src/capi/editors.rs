//! For editors: the names that a text needs, its tokens, and the functions that there are.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use super::boundary::{c_string, counted, name_at, produce, text};
use super::error::{hx_error, hx_status};
use super::options::{hx_options, options_of};
use crate::{Outline, Place, TokenKind};

/// The names that a text uses and does not define, for a host to bind before it compiles.
pub struct hx_outline {
    variables: Vec<CString>,
    constants: Vec<CString>,
    functions: Vec<CString>,
    unknown_functions: Vec<CString>,
    uses: Vec<hx_name_use>,
    /// What the uses point to.
    _parts: Vec<(CString, Vec<usize>)>,
}

/// A piece of a text, and its place as an error would give it.
#[repr(C)]
pub struct hx_text_span {
    /// "number", "variable", "constant", "function", "keyword", "operator", "punctuation", "string",
    /// "comment" or "invalid". The string lives as long as the library.
    pub kind: *const c_char,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// Where it starts, in bytes from the start of the text.
    pub offset: usize,
    /// The length in bytes.
    pub length: usize,
}

/// A place where a text uses a name that it does not define.
#[repr(C)]
pub struct hx_name_use {
    /// As it is written there.
    pub name: *const c_char,
    /// Its kind is "variable", "constant" or "function".
    pub span: hx_text_span,
    /// For a variable that the text treats as an array, the least length of each axis that all its
    /// uses allow, or 0 where they do not tell.
    pub shape: *const usize,
    /// How many axes that has; 0 for any other name.
    pub rank: usize,
}

/// The tokens of a text.
pub struct hx_token_list(Vec<hx_text_span>);

/// The functions that a formula may call.
pub struct hx_catalog {
    entries: Vec<hx_catalog_entry>,
    /// What the entries point to.
    _strings: Vec<[CString; 3]>,
}

/// One way to call a function.
#[repr(C)]
pub struct hx_catalog_entry {
    /// An alias has an entry of its own.
    pub name: *const c_char,
    /// What stands in the brackets, such as "y, x". "..." stands for any more.
    pub arguments: *const c_char,
    /// One line that says what it computes.
    pub help: *const c_char,
}

fn text_span(kind: TokenKind, Place { line, column, offset, length }: Place) -> hx_text_span {
    hx_text_span { kind: kind.name().as_ptr(), line, column, offset, length }
}

/// Reads a text. It fails for bad syntax, but not for an unknown name. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_outline_new(
    source: *const c_char,
    options: Option<&hx_options>,
    outline: Option<&mut MaybeUninit<Option<Box<hx_outline>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(outline, error, || {
        // SAFETY: C passes a string or NULL.
        let found = Outline::new(unsafe { text(source, "source") }?, &options_of(options))?;
        let [variables, constants, functions, unknown_functions] =
            [found.variables, found.constants, found.functions, found.unknown_functions]
                .map(|list| list.iter().map(|name| c_string(name)).collect());
        let parts: Vec<_> =
            found.uses.iter().map(|it| (c_string(&it.name), it.shape.clone())).collect();
        let uses = found.uses.iter().zip(&parts).map(|(it, (name, shape))| hx_name_use {
            name: name.as_ptr(),
            span: text_span(it.kind, it.place),
            shape: shape.as_ptr(),
            rank: shape.len(),
        });
        let (uses, _parts) = (uses.collect(), parts);
        Ok(Box::new(hx_outline {
            variables,
            constants,
            functions,
            unknown_functions,
            uses,
            _parts,
        }))
    })
}

/// A free name, in the order of the inputs without a signature; NULL past the last. Constants are
/// left out. Each name is valid while the outline lives.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_variable(outline: Option<&hx_outline>, index: usize) -> *const c_char {
    name_at(outline.map(|outline| &outline.variables), index)
}

/// A built-in constant that the text uses, such as "e"; NULL past the last. A host that has a value
/// of that name must declare it.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_constant(outline: Option<&hx_outline>, index: usize) -> *const c_char {
    name_at(outline.map(|outline| &outline.constants), index)
}

/// A function that the text calls and does not define, in lower case; NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_function(outline: Option<&hx_outline>, index: usize) -> *const c_char {
    name_at(outline.map(|outline| &outline.functions), index)
}

/// One of those functions that is neither built in nor in the options; NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_unknown_function(
    outline: Option<&hx_outline>,
    index: usize,
) -> *const c_char {
    name_at(outline.map(|outline| &outline.unknown_functions), index)
}

/// Each place where one of those names stands, or a constant of the options, in the order of the
/// text, and their count. They are valid while the outline lives.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_uses(
    outline: Option<&hx_outline>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const hx_name_use {
    counted(outline.map(|outline| &outline.uses), count)
}

/// Frees an outline.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_free(outline: Option<Box<hx_outline>>) {
    drop(outline);
}

/// Splits any text into tokens, also an unfinished one. It fails only for text that is not UTF-8 or
/// is too long. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_token_list_new(
    source: *const c_char,
    options: Option<&hx_options>,
    list: Option<&mut MaybeUninit<Option<Box<hx_token_list>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(list, error, || {
        // SAFETY: C passes a string or NULL.
        let tokens = crate::tokens(unsafe { text(source, "source") }?, &options_of(options))?;
        Ok(Box::new(hx_token_list(tokens.iter().map(|it| text_span(it.kind, it.place)).collect())))
    })
}

/// The tokens in order, and their count. Only blanks lie between two. They are valid while the list
/// lives.
#[unsafe(no_mangle)]
pub extern "C" fn hx_token_list_spans(
    list: Option<&hx_token_list>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const hx_text_span {
    counted(list.map(|list| &list.0), count)
}

/// Frees the tokens.
#[unsafe(no_mangle)]
pub extern "C" fn hx_token_list_free(list: Option<Box<hx_token_list>>) {
    drop(list);
}

/// Lists the built-in functions, and those of the options, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hx_catalog_new(
    options: Option<&hx_options>,
    catalog: Option<&mut MaybeUninit<Option<Box<hx_catalog>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(catalog, error, || {
        let found = crate::catalog(&options_of(options));
        let strings = found.iter().map(|it| [&*it.name, &it.arguments, &it.help].map(c_string));
        let strings: Vec<_> = strings.collect();
        let entries = strings.iter().map(|texts| {
            let [name, arguments, help] = texts.each_ref().map(|text| text.as_ptr());
            hx_catalog_entry { name, arguments, help }
        });
        Ok(Box::new(hx_catalog { entries: entries.collect(), _strings: strings }))
    })
}

/// The entries in alphabetical order, and their count. They are valid while the catalog lives.
#[unsafe(no_mangle)]
pub extern "C" fn hx_catalog_entries(
    catalog: Option<&hx_catalog>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const hx_catalog_entry {
    counted(catalog.map(|catalog| &catalog.entries), count)
}

/// Frees a catalog.
#[unsafe(no_mangle)]
pub extern "C" fn hx_catalog_free(catalog: Option<Box<hx_catalog>>) {
    drop(catalog);
}
