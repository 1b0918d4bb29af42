//! The examples in the reference are true.

use super::{graph, meaning, resolve};
use crate::front::FORMULAS;
use crate::passes::constants::fold;

const REFERENCE: &str = include_str!("../../../../docs/language.md");

/// The code in the first two columns of the table whose header starts with `header`.
fn table(header: &str) -> Vec<(&'static str, &'static str)> {
    let lines = REFERENCE.lines().skip_while(|line| !line.starts_with(header)).skip(2);
    let cells =
        lines.take_while(|line| !line.is_empty()).map(|line| line.split('`').collect::<Vec<_>>());
    let rows: Vec<_> = cells.map(|cells| (cells[1], cells[3])).collect();
    assert!(!rows.is_empty(), "no table {header}");
    rows
}

#[test]
fn examples_have_one_output() {
    let examples: Vec<_> =
        REFERENCE.split("```").filter_map(|part| part.strip_prefix("formula")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert_eq!(graph(example, Some("x, y; charges[][3]")).outputs.len(), 1, "{example}");
    }
}

#[test]
fn tables_of_precedence_and_pasted_text() {
    for (written, means) in [table("| Written |"), table("| Pasted |")].concat() {
        assert_eq!(meaning(written), meaning(means), "{written}");
    }
}

#[test]
fn table_of_arrays() {
    let values = |source| format!("{:?}", fold(&graph(source, None), &FORMULAS));
    for (example, gives) in [table("| Example |"), table("| Matrices |")].concat() {
        assert_eq!(values(example), values(gives), "{example}");
    }
}

#[test]
fn table_of_refusals() {
    for (refused, instead) in table("| Refused |") {
        assert!(resolve(refused, None).is_err(), "{refused}");
        graph(instead, None);
    }
}
