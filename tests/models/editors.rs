//! Tokens, outlines and the catalog of functions.

use hotexpr::{Dialect, HostFunction, Options, Outline, Program, catalog, tokens};

/// The first letter of each token's kind; `C` for a comment.
fn kinds(source: &str, options: &Options) -> String {
    let letter = |token: &hotexpr::Token| match token.kind.name().to_bytes() {
        b"comment" => 'C',
        name => char::from(name[0]),
    };
    tokens(source, options).unwrap().iter().map(letter).collect()
}

#[test]
fn kinds_of_tokens() {
    let mut options = Options::default();
    options.set_constant("g", 9.81).unwrap();
    for (source, expected) in [
        ("", ""),
        ("a = 2.5e3*sin(pi*g) # note\n", "vonofpcocpC"),
        ("e = 1; e + np.pi*std::exp(p.xy", "vonpvocofpvpv"),
        ("x and not y or (in + for)", "vkkvkpvovp"),
        ("[k for k in u if k]", "pvkvkvkvp"),
        ("{ while x { break } else = 1; return", "pkvpkpvonpk"),
        ("require(x, 1, \"never closed )\n+ 'a#b'", "fpvpnpsos"),
        ("x \\\n .* $ 2x²", "vpoinvi"),
        (")) f\n(x", "ppvpv"),
    ] {
        assert_eq!(kinds(source, &options), expected, "{source}");
    }
    options.dialect = Dialect::Fparser;
    assert_eq!(kinds("if(pi = x and y", &options), "fpcovvv");
}

#[test]
fn tokens_cover_every_start_of_a_text_but_for_its_blanks() {
    let source =
        "\u{feff}μ = np.sin(x) # “a”\r\n{ y \\ \r .^ 1e−3;\u{2028}\t“open\n‘’ p.zx\u{200b}'";
    for (end, _) in source.char_indices() {
        let (source, mut covered) = (&source[..end], 0);
        for token in tokens(source, &Options::default()).unwrap() {
            let before = &source[..token.place.offset];
            assert!(before[covered..].trim_start_matches('\u{feff}').trim().is_empty(), "{source}");
            let lines = before.replace("\r\n", "\n").replace(['\r', '\u{2028}'], "\n");
            let line = lines.trim_start_matches('\u{feff}').rsplit('\n').next().unwrap();
            let expected = (lines.matches('\n').count() + 1, line.chars().count() + 1);
            assert_eq!((token.place.line, token.place.column), expected, "{source}");
            covered = token.place.offset + token.place.length;
        }
        assert!(source[covered..].trim_start_matches('\u{feff}').trim().is_empty(), "{source}");
    }
}

#[test]
fn long_texts_take_linear_time() {
    let (count, options) = (50_000, Options::default());
    assert_eq!(tokens(&"‘".repeat(count), &options).unwrap().len(), 1);
    assert_eq!(tokens(&"\"a\n".repeat(count), &options).unwrap().len(), count);
    let nested = format!("{}0{}", "u[".repeat(count), "]".repeat(count));
    assert_eq!(Outline::new(&nested, &options).unwrap().uses.len(), count);
}

#[test]
fn an_outline_has_constants_and_places() {
    let mut options = Options::default();
    options.set_constant("pi", 3.0).unwrap();
    let source = "nan = 0; f(inf) = inf*e\r\nf(μ)*np.sinc(e*pi) + math.pi*nan + Rho(μ)";
    let outline = Outline::new(source, &options).unwrap();
    assert_eq!(outline.constants, ["e", "math.pi"]);
    assert_eq!(outline.unknown_functions, ["rho"]);
    let show = |it: &hotexpr::NameUse| {
        assert_eq!(&source[it.place.offset..][..it.place.length], it.name);
        format!("{} {:?} {}:{}", it.name, it.kind, it.place.line, it.place.column)
    };
    let expected = "e Constant 1:23, μ Variable 2:3, np.sinc Function 2:6, e Constant 2:14, \
        pi Constant 2:16, math.pi Constant 2:22, Rho Function 2:36, μ Variable 2:40";
    assert_eq!(Vec::from_iter(outline.uses.iter().map(show)).join(", "), expected);
}

#[test]
fn an_outline_has_the_least_shapes() {
    let cases: &[(&str, &[usize])] = &[
        ("u + sin(u)", &[]),
        ("u[2] + u[i] + u[0]", &[3]),
        ("u[i + 1]", &[0]),
        ("u.zx[1]", &[3]),
        ("u[1][2] + u[max(0, 7), 0]", &[2, 3]),
        ("u[v[5]].w", &[0, 4]),
        ("u[range(2)][1]", &[0]),
        ("cross(v, u)", &[3]),
        ("norm(u*v) + norm(2*u)", &[]),
        ("norm(a) = a; norm(u)", &[]),
        ("sum([k for k in u])", &[0]),
        ("f(u) = u[5]; f(v) + u", &[]),
        ("u\n[1, 2]", &[]),
    ];
    for &(source, expected) in cases {
        let uses = Outline::new(source, &Options::default()).unwrap().uses;
        let shapes: Vec<_> = uses.iter().filter(|it| it.name == "u").map(|it| &*it.shape).collect();
        assert!(
            !shapes.is_empty() && shapes.iter().all(|&it| it == expected),
            "{source}: {shapes:?}"
        );
    }
}

#[test]
fn each_entry_of_the_catalog_takes_its_arguments() {
    for entry in catalog(&Options::default()) {
        let arguments = entry.arguments.replace(", ...", "");
        let call = format!("{}({})", entry.name, arguments);
        let status = Program::compile(&call, None).err().map(|error| error.status());
        let fits = matches!(status, None | Some(hotexpr::Status::TypeMismatch));
        assert!(fits && entry.help.ends_with('.'), "{entry:?}: {status:?}");
    }
}

#[test]
fn the_catalog_has_the_functions_of_the_options() {
    let mut options = Options::default();
    options.dialect = Dialect::Muparser;
    options.add_module("fall", "g = 9.81; Drop(t, h) = h - g*t^2/2; step(v) = v").unwrap();
    options.functions.add(HostFunction::new("sin", 1..=3, |_, _| true)).unwrap();
    let listed = |name: &str| {
        let entries = catalog(&options).into_iter().filter(|it| it.name == name);
        Vec::from_iter(entries.map(|it| format!("({}) {}", it.arguments, it.help)))
    };
    assert_eq!(listed("Drop"), ["(t, h) Defined by module 'fall'."]);
    assert_eq!(listed("step"), ["(v) Defined by module 'fall'."]);
    assert_eq!(listed("sin"), ["(x1, ...) Defined by the host."]);
    assert_eq!(listed("rint"), ["(x) Defined by the dialect 'muparser'."]);
}

#[test]
fn a_dialect_without_arrays_lists_what_takes_numbers() {
    for dialect in [Dialect::Muparser, Dialect::Fparser] {
        let mut options = Options::default();
        options.dialect = dialect;
        let entries = catalog(&options);
        for entry in &entries {
            let arguments = entry.arguments.replace(", ...", "");
            let program =
                Program::compile_with(&format!("{}({arguments})", entry.name), None, &options);
            let program = program.or_else(|_| {
                let constants = Vec::from_iter(arguments.split(',').map(|_| "2")).join(", ");
                Program::compile_with(&format!("{}({constants})", entry.name), None, &options)
            });
            assert_eq!(program.map(|it| it.outputs().len()).ok(), Some(1), "{entry:?}");
        }
        for name in ["sum", "diff", "hash", "smooth_min"] {
            assert!(entries.iter().any(|it| it.name == name), "{name}");
        }
    }
}
