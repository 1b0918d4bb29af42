//! The names that the host gives a shader: those of the signature, its constants and its functions.

use rustc_hash::FxHashMap;

use super::faults::{Checked, Fault};
use super::translator::Translator;
use super::types::{FLOAT, INT, Scalar, Type};
use super::values::Value;
use super::writer::At;
use crate::base::error::{Status, shorten};
use crate::front::options::Options;
use crate::front::resolve::{FreeUse, Provider, undefined_variable, variable_provider};
use crate::front::syntax::{Outputs, Signature};

pub(super) struct Host<'h> {
    /// The length of each axis, or 0 where it varies. Without a signature, any name is a float.
    declared: Option<FxHashMap<&'h str, Vec<usize>>>,
    pub outputs: Vec<&'h str>,
    pub options: &'h Options,
    /// Whether it has whatever the shader declares, as for an outline.
    pub has_anything: bool,
}

impl<'h> Host<'h> {
    pub fn new(signature: Option<&Signature<'h>>, options: &'h Options) -> Self {
        let mut host = Self { declared: None, outputs: Vec::new(), options, has_anything: false };
        let Some(Signature { text, inputs, params, outputs }) = signature else { return host };
        let declared = inputs.iter().chain(params).map(|it| {
            (it.name.span.of(text), it.lengths.iter().map(|it| it.unwrap_or(0)).collect())
        });
        host.declared = Some(declared.collect());
        if let Outputs::Named(outputs) = outputs {
            host.outputs = outputs.iter().map(|it| it.name().span.of(text)).collect();
        }
        host
    }

    pub fn of_anything(options: &'h Options) -> Self {
        Self { has_anything: true, ..Self::new(None, options) }
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.as_ref().is_some_and(|declared| declared.contains_key(name))
    }

    /// The shape of what the signature or a constant gives this name.
    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        let declared = self.declared.as_ref().and_then(|declared| declared.get(name));
        declared.map(Vec::as_slice).or(self.options.library.constant(name).map(|_| &[][..]))
    }

    /// The type of the result of its function or table.
    pub fn result(&self, name: &str) -> Option<Type> {
        match self.options.functions.find(name).map(|function| function.result_count) {
            Some(count @ 2..) => Some(usual_type(&[count])),
            Some(_) => Some(FLOAT),
            None => self.options.library.has_table(name).then_some(FLOAT),
        }
    }
}

/// The type that a shape has, unless a `uniform` says otherwise.
fn usual_type(shape: &[usize]) -> Type {
    match *shape {
        [] => FLOAT,
        [rows @ 2..=4] => Type::vector(Scalar::Float, rows as u8),
        [columns @ 2..=4, rows @ 2..=4] => Type::matrix(columns as u8, rows as u8),
        [length, ref inner @ ..] => Type::Array(usual_type(inner).into(), length),
    }
}

impl Translator<'_, '_> {
    pub fn note_free_use(&mut self, at: At, is_call: bool, provider: Provider, shape: Vec<usize>) {
        if self.host.has_anything {
            self.free_uses.push(FreeUse { span: self.token(at).span, is_call, provider, shape });
        }
    }

    /// The host's value for the name at `at`, with the type that the shader has `declared` for it.
    pub fn hosted(&mut self, at: At, declared: Option<&Type>) -> Checked<Value> {
        let name = self.token(at).text;
        if name.contains("__") {
            return Err(self.about(Status::Syntax, at, "is reserved, since it holds '__'"));
        }
        let is_free = self.host.declared.is_none()
            && variable_provider(name, self.host.options) == Provider::Nobody
            && !name.starts_with("gl_");
        let Some(shape) = self.host.shape(name).or(is_free.then_some(&[][..])) else {
            let hint = match declared {
                Some(ty) => format!("the host gives its value: {}", entry(name, ty)),
                None => {
                    let hosts = self.host.declared.iter().flat_map(|it| it.keys().copied());
                    let names = self.locals.keys().chain(self.globals.keys()).copied().chain(hosts);
                    let usual = || "declare it with a type, or add it to the signature".into();
                    self.suggestion(at, names).unwrap_or_else(usual)
                }
            };
            return Err(Fault::at_token(undefined_variable(name), self.token(at)).hint(hint));
        };
        let ty = match declared {
            Some(ty) => ty.clone(),
            // Shadertoy declares this one for its shaders.
            None if name == "iFrame" && shape.is_empty() => INT,
            None => usual_type(shape),
        };
        let given = Value::new(format!("({at}{name})"), usual_type(shape), at);
        let is_constant = self.host.options.library.constant(name).is_some();
        let provider = if is_constant { Provider::Options } else { Provider::Nobody };
        self.note_free_use(at, false, provider, ty.shape());
        if ty.shape() != shape && !self.host.has_anything {
            return Err(self.mismatch(&ty, &given).hint(entry(name, &ty)));
        }
        let mut element = ty.clone();
        while let Some((inner, _)) = element.elements() {
            element = inner;
        }
        let scalar = element.scalar().unwrap_or(Scalar::Float);
        Ok(Value::new(self.cast_text(&given.text, Scalar::Float, scalar, at), ty, at))
    }
}

fn entry(name: &str, ty: &Type) -> String {
    let axis = |&length: &usize| if length == 0 { "[]".into() } else { format!("[{length}]") };
    let lengths = String::from_iter(ty.shape().iter().map(axis));
    format!("write {}{lengths} in the signature", shorten(name))
}
