//! The kernel's text, in which a thread takes one point, and the *words* that describe a launch to it.
//!
//! The words are the count of points and the lengths of the first two axes. Then each input and
//! output has its offset and strides, each of the host's arrays its offset, whether it has entries
//! and its fields, and each parameter its bits.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::queue::KERNEL;
use super::{Bound, Column};
use crate::codegen::source::{CUDA, Kind, Places, SourceDialect, Unit};
use crate::graph::{MAX_RANK, View};
use crate::lower::{Field, GOES_ON, LoweredTape};
use crate::math::Real;
use crate::run::Counts;

/// How many axes a launch has.
pub(super) const AXES: usize = 3;
const WORDS_OF_A_COLUMN: usize = 1 + AXES;
const WORDS_OF_AN_ARRAY: usize = 2 + 3 * MAX_RANK;

/// How the arguments come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Form {
    /// Whether all offsets count from one buffer. Otherwise each column and array has its own.
    pub has_one_base: bool,
    /// Whether the words are an argument. Otherwise they are too many, and lie in memory.
    pub is_by_value: bool,
}

pub(super) struct Words {
    /// `params` counts those that the tape reads.
    pub counts: Counts,
    /// For each of the tape's arrays.
    ranks: Vec<usize>,
}

struct Reader<'a> {
    words: &'a Words,
    form: Form,
    table_starts: &'a [usize],
    /// What goes before the type that a pointer to the device's memory points to.
    global: &'a str,
}

impl Reader<'_> {
    /// The address that is `offset` bytes into the buffer of this column, or then array.
    fn pointer(&self, index: usize, offset: &str) -> String {
        let base = if self.form.has_one_base { 0 } else { index };
        format!("(({}{{real}} *)(base{base} + ({offset})))", self.global)
    }

    fn column(&self, index: usize) -> String {
        let first = AXES + index * WORDS_OF_A_COLUMN;
        let steps = (0..AXES).map(|axis| format!(" + i{axis}*words[{}]", first + 1 + axis));
        format!("*{}", self.pointer(index, &format!("words[{first}]{}", String::from_iter(steps))))
    }
}

impl Places for Reader<'_> {
    fn input(&self, index: u32) -> String {
        format!("x{index}")
    }

    fn param(&self, index: u32) -> String {
        let first = self.words.of_array(self.words.ranks.len() as u32);
        format!("@number(({{unsigned}})words[{}])", first + index as usize)
    }

    fn table(&self, table: u32, index: &str) -> String {
        format!("tables[{} + {index}]", self.table_starts[table as usize])
    }

    fn field(&self, array: u32, field: Field) -> String {
        let bits = |group: usize, axis: u8| {
            let at = self.words.of_array(array) + 2 + group * MAX_RANK + usize::from(axis);
            format!("({{unsigned}})words[{at}]")
        };
        match field {
            Field::Length(axis) => format!("@number({})", bits(0, axis)),
            Field::Last(axis) => format!("@number({})", bits(1, axis)),
            Field::Stride(axis) => bits(2, axis),
        }
    }

    fn entry(&self, array: u32, offset: &str) -> String {
        let first = self.words.of_array(array);
        let start = self.pointer(self.words.columns() + array as usize, &format!("words[{first}]"));
        format!("words[{}] ? {start}[{offset}] : @nan()", first + 1)
    }
}

impl Words {
    pub fn new(counts: Counts, tape: &LoweredTape) -> Self {
        let ranks = tape.externals.arrays.iter().map(|array| array.rank()).collect();
        Self { counts: Counts { params: tape.param_count(), ..counts }, ranks }
    }

    fn columns(&self) -> usize {
        self.counts.inputs + self.counts.outputs
    }

    fn of_array(&self, array: u32) -> usize {
        AXES + self.columns() * WORDS_OF_A_COLUMN + array as usize * WORDS_OF_AN_ARRAY
    }

    /// The bytes of the words.
    pub fn fill<T: Real>(
        &self,
        lengths: [usize; AXES],
        columns: &[Column],
        arrays: &[Bound<T>],
        uniforms: &[T],
    ) -> Vec<u8> {
        let mut words =
            [lengths.iter().product(), lengths[0], lengths[1]].map(|it| it as u64).to_vec();
        for (place, strides) in columns {
            words.push(place.offset as u64);
            words.extend(strides.map(|stride| stride as u64));
        }
        for (Bound { place, view }, &rank) in arrays.iter().zip(&self.ranks) {
            let View { lengths, lasts, strides, .. } = view;
            let has_entries = lengths[..rank].iter().all(|length| length.bits() != 0);
            words.extend([place.offset as u64, has_entries.into()]);
            words.extend([lengths, lasts, strides].into_iter().flatten().map(|it| it.bits()));
        }
        words.extend(uniforms[..self.counts.params].iter().map(|it| it.bits()));
        words.into_iter().flat_map(u64::to_ne_bytes).collect()
    }

    /// Its arguments are the words, the two statuses, the tables, and the buffers.
    pub fn kernel(
        &self,
        tape: &LoweredTape,
        dialect: &'static SourceDialect,
        form: Form,
        table_starts: &[usize],
        can_fail: bool,
    ) -> String {
        let [start, global, base, point, least] = if dialect.prefix == CUDA.prefix {
            let point = "blockIdx.x*blockDim.x + threadIdx.x";
            ["extern \"C\" __global__", "", "unsigned long long ", point, "atomicMin"]
        } else {
            ["__kernel", "__global ", "__global char *", "(unsigned)get_global_id(0)", "atomic_min"]
        };
        let reader = Reader { words: self, form, table_starts, global };
        let mut unit = Unit::new(dialect, tape.precision);
        let (statements, values) = unit.statements(tape, "t", &reader);
        let Counts { inputs, params, .. } = self.counts;

        let count = self.of_array(self.ranks.len() as u32) + params;
        let mut text = match form.is_by_value {
            true => format!("struct Words {{ {{wide}} at[{count}]; }};\n#define words call.at\n\n"),
            false => String::new(),
        };
        let words = if form.is_by_value { "struct Words call" } else { "{global}{wide} *words" };
        let bases = if form.has_one_base { 1 } else { self.columns() + self.ranks.len() };
        let bases = String::from_iter((0..bases).map(|index| format!(", {base}base{index}")));
        _ = write!(
            text,
            "{start} void {name}(const {words}, {global}unsigned *failed, \
             const {global}{{unsigned}} *tables{bases}) {{
{{unfused}}    const unsigned point = {point}, row_length = (unsigned)words[1];
    if (point >= (unsigned)words[0]) return;
    unsigned i0 = point, i1 = 0, i2 = 0;
    if (row_length < (unsigned)words[0]) {{
        const unsigned row = point/row_length;
        i0 = point - row*row_length;
        i2 = row/(unsigned)words[2];
        i1 = row - i2*(unsigned)words[2];
    }}\n",
            name = KERNEL.to_string_lossy(),
            words = words.replace("{global}", global),
        );
        // Otherwise every point of an endless loop would use up its turns.
        if can_fail && tape.has_loops() {
            _ = writeln!(text, "    if (*(volatile {global}unsigned *)failed <= point) {{");
            for index in inputs..self.columns() {
                _ = writeln!(text, "        {} = @nan();", reader.column(index));
            }
            text += "        return;\n    }\n";
        }
        for index in BTreeSet::from_iter(tape.inputs().map(|index| index as usize)) {
            _ = writeln!(text, "    const {{real}} x{index} = {};", reader.column(index));
        }
        text += &statements;
        for (index, value) in values.iter().enumerate() {
            let value = unit.written(value, Kind::Number);
            _ = writeln!(text, "    const {{real}} y{index} = {value};");
        }
        for index in 0..values.len() {
            _ = writeln!(text, "    {} = y{index};", reader.column(inputs + index));
        }
        if can_fail {
            _ = writeln!(
                text,
                "    if (y0 != y0 && @bits(y0)%{GOES_ON} != 0) \
                 {least}(failed + (@bits(y0)/{GOES_ON})%2, point + 1);"
            );
        }
        let text = unit.text(&(text + "}\n"));
        format!("{}{}\n{text}", unit.preamble(), unit.definitions(&text))
    }
}
