//! Lists of names, such as `"x, u, p[2]"`, in which an array's name means all its elements.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::error::{Error, Result, Status, invalid, shorten};
use crate::front::resolve::{listed, undefined_variable};
use crate::graph::Graph;
use crate::passes::Variable;

/// `u` of `u[2]`; all of a scalar's name.
pub(super) fn stem(name: &str) -> &str {
    name.split_once('[').map_or(name, |(stem, _)| stem)
}

/// The position among `known` of each name in `list`.
pub(super) fn positions<'a>(
    list: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<Vec<usize>> {
    let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (position, name) in known.clone().enumerate() {
        by_name.entry(name).or_default().push(position);
        // An array's name, or a row's, means all its elements.
        for (end, _) in name.match_indices('[') {
            by_name.entry(&name[..end]).or_default().push(position);
        }
    }
    let (mut found, mut taken) = (Vec::new(), FxHashSet::default());
    for written in list.split([',', ';']).map(str::trim) {
        if written.is_empty() {
            let error = Error::new(Status::Syntax, "expected a name in the list of names");
            return Err(error.with_hint("put ',' between names, as in 'x, y'"));
        }
        let name = match written.split_once('[') {
            Some((stem, index)) => format!("{}[{}", stem.trim(), index.replace(' ', "")),
            None => written.to_owned(),
        };
        let positions = by_name.get(&*name).ok_or_else(|| undefined(written, known.clone()))?;
        if !positions.iter().all(|&position| taken.insert(position)) {
            let message = format!("'{}' is given twice in the list of names", shorten(written));
            return Err(Error::new(Status::Syntax, message));
        }
        found.extend(positions);
    }
    Ok(found)
}

#[cold]
pub(crate) fn undefined<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let hint = match listed(known.filter(|name| !name.is_empty()).map(shorten), ", ") {
        names if names.is_empty() => "there are no names to choose from".into(),
        names => format!("the names are {names}"),
    };
    undefined_variable(name).with_hint(hint)
}

/// The inputs and parameters in `list`; all the inputs if there is none.
pub(super) fn variables(graph: &Graph, list: Option<&str>) -> Result<Vec<Variable>> {
    let inputs = graph.inputs.len() as u32;
    let Some(list) = list else { return Ok((0..inputs).map(Variable::Input).collect()) };
    let named: FxHashSet<_> = list.split([',', ';']).map(|name| stem(name).trim()).collect();
    if let Some(array) = graph.arrays.iter().find(|array| named.contains(&*array.name)) {
        let message = format!("type mismatch: '{}' is the host's array", shorten(&array.name));
        return Err(Error::new(Status::TypeMismatch, message).with_hint(
            "only inputs and parameters of a fixed length, such as q[3], can be listed",
        ));
    }
    let known = graph.variables();
    let variable = |position: usize| match (position as u32).checked_sub(inputs) {
        Some(index) => Variable::Param(index),
        None => Variable::Input(position as u32),
    };
    Ok(positions(list, known)?.into_iter().map(variable).collect())
}

/// [`variables`], where a program needs at least one.
pub(super) fn some_variables(graph: &Graph, list: Option<&str>) -> Result<Vec<Variable>> {
    let variables = variables(graph, list)?;
    if variables.is_empty() {
        let error = invalid("the program has no inputs to differentiate by");
        return Err(error.with_hint("list the parameters by name"));
    }
    Ok(variables)
}

/// `names` with `suffix` after each stem, and underscores until none is a name of `graph`.
pub(super) fn fresh(graph: &Graph, names: &[String], suffix: &str) -> Vec<String> {
    let known = graph.variables().chain(graph.arrays.iter().map(|array| &*array.name));
    let mut taken: FxHashSet<String> = known.map(|name| stem(name).into()).collect();
    let mut stems = FxHashMap::default();
    let fresh = names.iter().map(|name| {
        let new_stem = stems.entry(stem(name)).or_insert_with(|| {
            let mut candidate = format!("{}{suffix}", stem(name));
            while !taken.insert(candidate.clone()) {
                candidate.push('_');
            }
            candidate
        });
        format!("{new_stem}{}", &name[stem(name).len()..])
    });
    fresh.collect()
}

/// `df_dx`, or `d2f_dx_dy`; empty for a function without a name.
pub(super) fn of_derivative(function: &str, by: &[&str]) -> String {
    if function.is_empty() {
        return String::new();
    }
    let order = if by.len() > 1 { by.len().to_string() } else { String::new() };
    let mut name = format!("d{order}{function}");
    by.iter().for_each(|variable| name.extend(["_d", variable]));
    // `A[1][11]` and `A[11][1]` must stay apart.
    name.replace("][", "_").replace(['[', ']'], "")
}
