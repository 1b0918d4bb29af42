//! The functions that the text calls: our kernels, from their recorded paths, and a few helpers.

use super::{Kind, Places, Unit};
use crate::lower::{Field, LoweredTape};
use crate::math::Kernel;

/// Each is a name and a definition, and calls only those before it.
const HELPERS: [(&str, &str); 7] = [
    (
        "bits",
        "{inline}{unsigned} @bits({real} x) {
    union { {real} number; {unsigned} bits; } it;
    it.number = x;
    return it.bits;
}
",
    ),
    (
        "number",
        "{inline}{real} @number({unsigned} x) {
    union { {real} number; {unsigned} bits; } it;
    it.bits = x;
    return it.number;
}
",
    ),
    (
        "abs",
        "{inline}{real} @abs({real} x) {
    return @number(@bits(x) & «0x7fffffffffffffffu|0x7fffffffu»);
}
",
    ),
    (
        "nan",
        "{inline}{real} @nan(void) {
    return @number(«0x7ff8000000000000u|0x7fc00000u»);
}
",
    ),
    // LLVM 15 takes `y < 0 ? -0.0 : y` for a maximum, and then loses the sign of a zero.
    (
        "minus_zero",
        "{inline}{real} @minus_zero(void) {
    volatile {real} hidden = -0.0«|f»;
    return hidden;
}
",
    ),
    // The greatest index that may be read, rounded down.
    (
        "last",
        "{inline}{real} @last(int length) {
    const {real} last = length > 1 ? ({real})(length - 1) : 0;
    return length < 2 || ({wide})last < length ? last : @number(@bits(last) - 1);
}
",
    ),
    // By long division, in which each difference is exact.
    (
        "long_fmod",
        "{cold}{real} @long_fmod({real} x, {real} y) {
{unfused}    const {real} least = @abs(y);
    {real} rest = @abs(x), part = least;
    if (rest < least) return x;
    while (part <= rest - part) part += part;
    for (; part >= least; part = {half}) rest -= rest >= part ? part : 0;
    return x < 0 ? -rest : rest;
}
",
    ),
];

/// The scalar paths that have exact results, and so can be written again.
fn scalar_path(kernel: Kernel) -> Option<String> {
    let bitwise = |sign: &str| {
        format!(
            "    if (@abs(x) > 9007199254740992.0«|f» || @abs(y) > 9007199254740992.0«|f») return @nan();
    return ({{real}})(({{wide}})x {sign} ({{wide}})y);\n"
        )
    };
    Some(match kernel {
        Kernel::Fmod => "    return @long_fmod(x, y);\n".into(),
        Kernel::Modulo => "    const {real} rest = @long_fmod(x, y);
    const {real} size = @abs(rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest);
    return y < 0 ? -size : size;\n"
            .into(),
        Kernel::Bitand => bitwise("&"),
        Kernel::Bitor => bitwise("|"),
        Kernel::Bitxor => bitwise("^"),
        _ if kernel.has_scalar_path() => return None,
        _ => "    return @nan();\n".into(),
    })
}

/// Whether a kernel needs none of the library's own code.
pub(crate) fn can_print(kernel: Kernel) -> bool {
    scalar_path(kernel).is_some()
}

/// A kernel reads nothing else.
struct Arguments;

impl Places for Arguments {
    fn input(&self, index: u32) -> String {
        ["x", "y"][index as usize].into()
    }

    fn param(&self, _: u32) -> String {
        unreachable!()
    }

    fn table(&self, _: u32, _: &str) -> String {
        unreachable!()
    }

    fn field(&self, _: u32, _: Field) -> String {
        unreachable!()
    }

    fn entry(&self, _: u32, _: &str) -> String {
        unreachable!()
    }
}

fn name(kernel: Kernel) -> String {
    format!("{kernel:?}").to_lowercase()
}

impl Unit {
    /// A call of a kernel, which [`Self::definitions`] will then have.
    pub fn call(&mut self, kernel: Kernel, operands: [&str; 2]) -> String {
        if !self.kernels.contains(&kernel) {
            self.kernels.push(kernel);
        }
        format!("@{}({})", name(kernel), operands[..kernel.arity()].join(", "))
    }

    /// The kernels that have been called, and the helpers that they and `text` call. Texts that are
    /// put in one file share them.
    pub fn definitions(&mut self, text: &str) -> String {
        let kernels = self.kernels.clone().into_iter();
        let mut all = String::from_iter(kernels.map(|it| self.definition_of(it)));
        let half = self.dialect.product.replace("$0", "part").replace("$1", "0.5«|f»");
        for (name, definition) in HELPERS.iter().rev() {
            let call = self.text(&format!("@{name}("));
            if all.contains(&call) || text.contains(&call) {
                all.insert_str(
                    0,
                    &self.once(name, &self.text(&definition.replace("{half}", &half))),
                );
            }
        }
        all
    }

    fn once(&self, name: &str, definition: &str) -> String {
        let mark = self.text(&format!("@{name}")).to_uppercase();
        format!("\n#ifndef {mark}\n#define {mark}\n{definition}#endif\n")
    }

    /// The later paths get a function of their own, which keeps them out of the caller's way.
    fn definition_of(&mut self, kernel: Kernel) -> String {
        let (name, arity) = (name(kernel), kernel.arity());
        let arguments = ["{real} x", "{real} y"][..arity].join(", ");
        let head = |start: &str, ending: &str| {
            format!("{start}{{real}} @{name}{ending}({arguments}) {{\n{{unfused}}")
        };
        let (main, is_whole) = self.path(kernel, 0);
        let mut text = String::new();
        if !is_whole {
            text += &head("{cold}", "_rest");
            let mut paths = (1..kernel.path_count()).map(|index| self.path(kernel, index));
            let is_settled = paths.any(|(path, is_whole)| {
                text += &path;
                is_whole
            });
            if !is_settled {
                text += &scalar_path(kernel).expect("the others have been refused");
            }
            text += "}\n\n";
        }
        text += &(head("{inline}", "") + &main);
        if !is_whole {
            text += &format!("    return @{name}_rest({});\n", ["x", "y"][..arity].join(", "));
        }
        self.once(&name, &self.text(&(text + "}\n")))
    }

    /// Statements that return where the path has the answer, and whether it always has.
    fn path(&mut self, kernel: Kernel, index: usize) -> (String, bool) {
        let (tape, stem) =
            (LoweredTape::of_path(kernel, index, self.precision), ["t", "u", "v", "w"]);
        let (text, outputs) = self.statements(&tape, stem[index], &Arguments);
        let value = self.written(&outputs[0], Kind::Number);
        match &*self.written(&outputs[1], Kind::Truth) {
            "1" => (format!("{text}    return {value};\n"), true),
            usual => (format!("{text}    if ({usual}) return {value};\n"), false),
        }
    }
}
