//! The cases of the dialect `glsl` in Mesa. `HOTEXPR_BLESS=1` records the values that the quick tests use.

use super::Folder;
use crate::glsl::cases::{self, Case, PREAMBLE, RECORD, RECORDED_POINTS};

#[test]
#[ignore = "needs Mesa"]
fn pasted_shaders_have_mesas_values() {
    let (folder, cases, points) = (Folder::new("shaders"), cases::all(), cases::points(1000));
    let mut numbers = Vec::new();
    for (index, Case { declarations, call, outputs, .. }) in cases.iter().enumerate() {
        let entry = format!(
            "void f{index}(float a[3], out float c[{outputs}]) {{
                vec3 p = vec3(a[0], a[1], a[2]);
                vec4 value = vec4({call});
                for (int i = 0; i < {outputs}; i++) c[i] = value[i];
            }}"
        );
        folder.write(&format!("f{index}.glsl"), format!("{PREAMBLE}{declarations}\n{entry}"));
        numbers.extend([3, 0, *outputs, points.len()].map(|count| count as f64));
        numbers.extend(points.iter().flatten());
    }
    folder
        .write("points.bin", Vec::from_iter(numbers.iter().flat_map(|x| x.to_ne_bytes())))
        .write("driver.py", include_str!("driver.py"))
        .run("\"$EXPORT_TOOLS\"/venv/bin/python driver.py");
    let bytes = std::fs::read(folder.0.join("results.bin")).unwrap();
    let mut results = bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes));
    let (mut faults, mut record) = (Vec::new(), String::new());
    for case in &cases {
        let mesa = Vec::from_iter(results.by_ref().take(points.len() * case.outputs));
        let differences = case.differences(&points, &mesa);
        faults.extend(
            differences.first().map(|first| format!("{} points: {first}", differences.len())),
        );
        let first =
            mesa[..RECORDED_POINTS * case.outputs].iter().map(|&it| format!(" {}", it as f32));
        record += &format!("{}{}\n", case.name, String::from_iter(first));
    }
    if std::env::var_os("HOTEXPR_BLESS").is_some() {
        std::fs::write(RECORD, record).unwrap();
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
