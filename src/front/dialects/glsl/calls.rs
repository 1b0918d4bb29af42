//! Which function a call means, and passing its arguments in and out.

use super::faults::{Checked, Fault};
use super::functions::Param;
use super::translator::Translator;
use super::types::Type;
use super::values::Value;
use super::writer::At;
use super::{HOST_PREFIX, builtins};
use crate::base::error::{Status, shorten};
use crate::front::resolve::{Provider, no_function};

/// How many overloads a hint shows.
const SHOWN: usize = 4;

impl Param {
    fn takes(&self, argument: &Type) -> bool {
        (!self.is_in || argument.converts_to(&self.ty))
            && (!self.is_out || self.ty.converts_to(argument))
    }
}

fn listed<'t>(types: impl Iterator<Item = &'t Type>) -> String {
    shorten(&Vec::from_iter(types.map(Type::to_string)).join(", ")).into()
}

impl Translator<'_, '_> {
    /// Reads a list in round brackets.
    pub fn arguments(&mut self) -> Checked<Vec<Value>> {
        let mut values = Vec::new();
        self.expect("(")?;
        while !self.eat(")") {
            if !values.is_empty() && !self.eat(",") {
                return Err(self.peek().unexpected("',' or ')'"));
            }
            values.push((self.assignment()?, self.now()));
        }
        self.keep_all(values)
    }

    /// The functions of this name that are declared before it.
    fn visible(&self, at: At) -> Vec<usize> {
        let overloads = self.overloads.get(self.token(at).text).into_iter().flatten();
        overloads.copied().filter(|&index| self.functions[index].at < at).collect()
    }

    /// Refuses an unknown function before its arguments, whose faults would say less.
    #[inline(never)]
    pub fn check_callable(&self, at: At) -> Checked<()> {
        let name = self.token(at).text;
        if !self.visible(at).is_empty() || builtins::has(name) || self.host.result(name).is_some() {
            return Ok(());
        } else if let Some(hint) = builtins::why_missing(name) {
            return Err(self.unsupported(at, hint));
        }
        let names =
            builtins::names().map(|it| -> &str { it }).chain(self.overloads.keys().copied());
        let hint = match builtins::from_hlsl(name) {
            _ if self.meaning(at).is_some() => "it is a variable: to multiply, write '*'".into(),
            Some(own) => format!("that is HLSL's name: write {own}"),
            None => self.suggestion(at, names).unwrap_or_else(|| {
                "GLSL has no such built-in: define it, or its prototype, before this call".into()
            }),
        };
        Err(Fault::at_token(no_function(name), self.token(at)).hint(hint))
    }

    #[inline(never)]
    pub fn call(&mut self, at: At, arguments: Vec<Value>) -> Checked<Value> {
        let (name, visible) = (self.token(at).text, self.visible(at));
        self.spend(visible.len() * (1 + arguments.len()))?;
        if let Some(index) = self.best(&visible, &arguments, at)? {
            return self.call_own(index, arguments, at);
        }
        self.note_free_use(at, true, Provider::Language, Vec::new());
        if let Some(result) = self.host.result(name) {
            let numbers = String::from_iter(arguments.iter().map(|it| it.ty.numbers(&it.text)));
            let call = format!("{at}{HOST_PREFIX}{name}({})", numbers.trim_end_matches([',', ' ']));
            Ok(Value::new(self.named(&call)?, result, at))
        } else if let Some(built_in) = builtins::find(name, &arguments) {
            self.call_built_in(built_in, arguments, at)
        } else {
            Err(self.no_overload(at, &visible, &arguments))
        }
    }

    /// The overload that converts no argument that another takes as it is.
    fn best(&self, visible: &[usize], arguments: &[Value], at: At) -> Checked<Option<usize>> {
        let conversions = |&index: &usize| {
            let params = &self.functions[index].params;
            let pairs = || params.iter().zip(arguments);
            let fits = params.len() == arguments.len() && pairs().all(|(a, b)| a.takes(&b.ty));
            fits.then(|| (index, Vec::from_iter(pairs().map(|(a, b)| a.ty != b.ty))))
        };
        let mut fitting = Vec::from_iter(visible.iter().filter_map(conversions));
        fitting.sort_by_key(|(_, converts)| converts.iter().filter(|&&it| it).count());
        let Some(((index, least), others)) = fitting.split_first() else { return Ok(None) };
        let is_worse =
            |other: &Vec<bool>| other != least && least.iter().zip(other).all(|(a, b)| a <= b);
        if !others.iter().all(|(_, other)| is_worse(other)) {
            let fault =
                self.about(Status::TypeMismatch, at, "has several overloads that fit this call");
            return Err(fault.hint("give the arguments the types of one of them, as in float(n)"));
        }
        Ok(Some(*index))
    }

    fn call_own(&mut self, index: usize, arguments: Vec<Value>, at: At) -> Checked<Value> {
        let (function, shared) = (self.functions[index].clone(), self.globals_passed_to(index));
        if function.result != Type::Void {
            self.check_sized(&function.result, function.at)?;
        }
        self.uses.functions.insert(index);
        let (mut passed, mut targets) = (Vec::new(), Vec::new());
        for (param, argument) in function.params.iter().zip(arguments) {
            if param.is_out {
                targets.push((argument.clone(), param.ty.clone()));
            }
            if param.is_in {
                passed.push(self.convert(argument, &param.ty)?.text);
            }
        }
        // A global that is an `out` argument too gets that value last.
        let mut globals = Vec::new();
        for global in shared.read {
            let value = self.variable(global, at)?;
            passed.push(value.text.clone());
            globals.extend(shared.changed.contains(&global).then(|| (value.clone(), value.ty)));
        }
        let call = format!("{at}{}({})", self.function_name(index), passed.join(", "));
        if targets.is_empty() && globals.is_empty() && function.result != Type::Void {
            return self.value(call, function.result.clone(), at);
        }
        let results = self.named(&call)?;
        let mut offset = function.result.size();
        let mut unpack = |(target, ty): (Value, Type)| {
            offset += ty.size();
            (target, Value::new(ty.gathered(&results, offset - ty.size()), ty, at))
        };
        let targets = Vec::from_iter(targets.into_iter().map(&mut unpack));
        for (target, value) in globals.into_iter().map(unpack).chain(targets) {
            self.assign(target, value)?;
        }
        let text = if function.result == Type::Void {
            "0".into()
        } else {
            function.result.gathered(&results, 0)
        };
        Ok(Value::new(text, function.result.clone(), at))
    }

    #[cold]
    fn no_overload(&self, at: At, visible: &[usize], arguments: &[Value]) -> Fault {
        let params = || visible.iter().map(|&index| &self.functions[index].params);
        let types = params().flatten().map(|param| &param.ty);
        if let Some(fault) = types.filter_map(|ty| self.check_type(ty, at).err()).next() {
            return fault;
        }
        let name = shorten(self.token(at).text);
        let given = listed(arguments.iter().map(|it| &it.ty));
        let is_arity = !visible.is_empty() && params().all(|it| it.len() != arguments.len());
        let status = if is_arity { Status::WrongArity } else { Status::TypeMismatch };
        let fault =
            self.token(at).fault(status, format!("no overload of '{name}' takes ({given})"));
        let forms = params().map(|it| format!("{name}({})", listed(it.iter().map(|it| &it.ty))));
        match Vec::from_iter(forms.take(SHOWN)).join(" or ") {
            forms if forms.is_empty() => fault,
            forms => fault.hint(format!("write {forms}")),
        }
    }
}
