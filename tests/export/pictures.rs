//! LaTeX and the diagrams, in which the user's text must stay text.

use hotexpr::Program;

use super::cases::{self, Case};
use super::{Folder, compile, loops};

const MESSAGE: &str = r#"<b>"5%"</b> &lt; $x_1^2$ {#} \end{x} `*/` ~ ]] | \N\"#;

fn sample() -> Program {
    compile(&format!("end = require(x, sin(x)*λ_1, '{MESSAGE}')"), "x; λ_1")
}

fn suite() -> Vec<Case> {
    let arrays = vec![Case::new("sum(q_1) + m[x, 1]*size(m)", "x; q_1[], m[][]", 0.0)];
    let parts =
        [cases::operators(), cases::functions(), cases::large(300), loops::cases(3), arrays];
    parts.into_iter().flatten().collect()
}

#[test]
fn latex_shows_a_derivative_without_its_singular_cases() {
    let program = hotexpr::Program::compile("diff(sqrt(x) + log(x), x)", None).unwrap();
    let latex = program.export("latex", "f").unwrap();
    assert!(latex.contains(r"\frac{1}{\sqrt{x}}") && latex.contains(r"\frac{1}{x}"), "{latex}");
    assert!(!latex.contains("cases"), "{latex}");
}

#[test]
fn graphviz_draws_the_graph() {
    let folder = Folder::new("dot");
    let svg =
        folder.write("one.dot", sample().export("dot", MESSAGE).unwrap()).run("dot -Tsvg one.dot");
    assert_eq!(
        (svg.matches("class=\"node\"").count(), svg.matches("class=\"edge\"").count()),
        (6, 6)
    );
    let in_xml = MESSAGE.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    assert!(svg.contains(&format!(">require: {}</text>", in_xml.replace('"', "&quot;"))), "{svg}");
    assert!(svg.contains(">λ_1</text>") && svg.contains(">sin</text>"));
    let cases = suite().into_iter().chain(cases::awkward_names());
    let all: String = cases.map(|case| case.program.export("dot", "\"\\").unwrap()).collect();
    folder.write("all.dot", all).run("nop all.dot");
}

#[test]
fn a_loop_is_drawn_as_a_cycle() {
    let program = compile("{ v = x; while v < size(q) { v *= q[v] }; v }", "x; q[]");
    let svg = Folder::new("dot_loop")
        .write("f.dot", program.export("dot", "f").unwrap())
        .run("dot -Tsvg f.dot");
    for label in
        ["loop", "first 1", "carried 1", "while", "next 1", "repeat", "final 1", "size(q)", "q[]"]
    {
        assert!(svg.contains(&format!(">{label}</text>")), "{label}: {svg}");
    }
    assert_eq!(svg.matches("stroke-dasharray").count(), 1);
}

#[test]
fn latex_is_as_one_would_write_it() {
    for (source, printed) in [
        ("(x + 1)/sqrt(y)^2", r"\frac{x + 1}{{\left(\sqrt{y}\right)}^{2}}"),
        ("2.5e-3*alpha_1*-Ω", r"2.5 \times 10^{-3} \cdot \alpha_{1} \cdot \left(-\Omega\right)"),
        ("v_max = abs(x1 - x_1)", r"v_{\mathit{max}} = \left|x_{1} - \text{x\_1}\right|"),
        (
            "sin(pi*x); log(rate)",
            "\\begin{aligned}\nf_{1} &= \\sin\\left(\\pi \\cdot x\\right) \\\\\nf_{2} &= \\ln\\left(\\mathit{rate}\\right)\n\\end{aligned}",
        ),
    ] {
        let program = compile(source, "x, y, alpha_1, Ω, x1, x_1, rate");
        assert_eq!(program.export("latex", "f").unwrap(), printed);
    }
}

#[test]
#[ignore = "needs LaTeX"]
fn latex_compiles() {
    let names = compile(
        "_x + x__ + a_b_c + é + Α + omicron + Beta + λ_1 + θx",
        "_x, x__, a_b_c, é, Α, omicron, Beta, λ_1, θx",
    );
    let programs = suite().into_iter().map(|case| case.program).chain([names, sample()]);
    let body: String = programs
        .map(|program| format!("\\[{}\\]\n\n", program.export("latex", MESSAGE).unwrap()))
        .collect();
    let page = format!(
        "\\documentclass{{article}}\\usepackage{{amsmath}}\\begin{{document}}\n{body}\\typeout{{reached the end}}\\end{{document}}\n"
    );
    let log = Folder::new("latex").write("all.tex", page).run("pdflatex -halt-on-error -interaction=batchmode all.tex || tail -20 all.log >&2; cat all.log");
    assert!(log.contains("reached the end"), "{}", &log[log.len().saturating_sub(1500)..]);
}

#[test]
#[ignore = "needs Mermaid"]
fn mermaid_parses() {
    let folder = Folder::new("mermaid");
    let cases = cases::operators().into_iter().chain(loops::cases(0).into_iter().take(5));
    let programs = [sample()].into_iter().chain(cases.map(|case| case.program));
    for (at, program) in programs.enumerate() {
        folder.write(&format!("{at:02}.mmd"), program.export("mermaid", "").unwrap());
    }
    folder.write("driver.mjs", include_str!("driver.mjs"));
    let printed = folder.run("ln -s \"$EXPORT_TOOLS\"/node_modules . && node driver.mjs *.mmd");
    assert_eq!(printed.lines().next(), Some("6 nodes, 6 edges"));
}
