//! For batches: cuts a program at its calls of the host, which then run a tile at a time between
//! stretches of vector code.

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagOp, Value};
use super::effects::arguments;
use super::externals::Site;

/// The index of a column: the program's inputs, its outputs, then temporary ones.
pub(crate) type Column = usize;

/// The columns of a stretch of vector code, then the calls that it has computed the arguments of.
#[derive(Debug)]
pub(crate) struct Phase {
    pub inputs: Vec<Column>,
    pub outputs: Vec<Column>,
    pub calls: Vec<ColumnCall>,
}

#[derive(Clone, Debug)]
pub(crate) struct ColumnCall {
    pub site: Site,
    /// The column that is not 0 where the call runs, unless it runs everywhere.
    pub active: Option<Column>,
    pub arguments: Vec<Column>,
    /// The results, then the status.
    pub results: Vec<Column>,
}

const UNASSIGNED: usize = usize::MAX;

/// The phases of a program with `input_count` inputs, and how many columns they use.
pub(super) fn split(dag: &Dag, input_count: usize) -> (Vec<(Phase, Dag)>, usize) {
    let all = |is: fn(DagOp) -> bool| dag.needed().filter(move |it| is(it.1.op)).map(|it| it.0);
    let calls: Vec<Value> = all(|op| matches!(op, DagOp::Host(_))).collect();
    let (phase_of_call, last_phase) = assign_calls(dag, &calls);
    let phases = assign_values(dag, &phase_of_call, last_phase);

    // The values that have a column, because a call or a later phase needs them.
    let mut columns: FxHashMap<Value, Column> = FxHashMap::default();
    let mut column_count = input_count + dag.outputs.len();
    let mut column_of = |value: Value| match dag.node(value).op {
        DagOp::Input(index) => index as Column,
        _ => *columns.entry(value).or_insert_with(|| {
            column_count += 1;
            column_count - 1
        }),
    };
    let mut works: Vec<PhaseWork> = (0..=last_phase).map(|_| PhaseWork::default()).collect();
    let mut stored = vec![false; phases.len()];
    let mut store = |works: &mut [PhaseWork], value: Value, needed_in: usize| {
        let is_given = matches!(dag.node(value).op, DagOp::Input(_) | DagOp::Result(_));
        if !is_given && !std::mem::replace(&mut stored[value.index()], true) {
            works[phases[value.index()].min(needed_in)].stored.push(value);
        }
    };
    for &call in &calls {
        let [chain, active, ..] = dag.node(call).args;
        let active = Some(active).filter(|&mask| dag.node(mask).op != DagOp::Truth(true));
        let (site, arguments) = arguments(dag.nodes(), chain);
        let phase = phase_of_call[&call];
        arguments.iter().chain(&active).for_each(|&value| store(&mut works, value, phase));
        let (active, arguments) =
            (active.map(&mut column_of), arguments.into_iter().map(&mut column_of).collect());
        let site = dag.externals.sites[site as usize].clone();
        works[phase].calls.push(ColumnCall { site, active, arguments, results: Vec::new() });
    }
    let mut results = all(|op| matches!(op, DagOp::Result(_))).map(&mut column_of);
    for call in works.iter_mut().flat_map(|work| &mut work.calls) {
        call.results.extend(results.by_ref().take(call.site.result_count + 1));
    }
    drop(results);
    let mut keep_for = |works: &mut [PhaseWork], phase: usize, needed: &[Value]| {
        let is_earlier = |at: &&Value| is_computed(dag.node(**at).op) && phases[at.index()] < phase;
        needed.iter().filter(is_earlier).for_each(|&value| store(works, value, phase));
    };
    for (value, node) in dag.needed().filter(|(_, node)| is_computed(node.op)) {
        works[phases[value.index()]].computed.push(value);
        keep_for(&mut works, phases[value.index()], node.operands());
    }
    keep_for(&mut works, last_phase, &dag.outputs);

    let mut built = Vec::new();
    for (phase, work) in works.into_iter().enumerate() {
        let (values, outputs) = match phase == last_phase {
            true => (&dag.outputs, (input_count..input_count + dag.outputs.len()).collect()),
            false => (&work.stored, work.stored.iter().map(|&value| column_of(value)).collect()),
        };
        let (code, inputs) = extract(dag, &work.computed, values, &mut column_of);
        built.push((Phase { inputs, outputs, calls: work.calls }, code));
    }
    (built, column_count)
}

#[derive(Default)]
struct PhaseWork {
    computed: Vec<Value>,
    stored: Vec<Value>,
    calls: Vec<ColumnCall>,
}

fn is_computed(op: DagOp) -> bool {
    !op.is_leaf() && !op.is_part_of_host_call()
}

/// A call joins the phase of the one before it, unless it needs a result from there.
fn assign_calls(dag: &Dag, calls: &[Value]) -> (FxHashMap<Value, usize>, usize) {
    let order: FxHashMap<Value, usize> = calls.iter().copied().zip(1..).collect();
    // For each value, the last call that it depends on, counted from 1.
    let mut latest: Vec<usize> = Vec::with_capacity(dag.nodes().len());
    for node in dag.nodes() {
        latest.push(match node.op {
            DagOp::Result(_) => order.get(&node.args[0]).copied().unwrap_or(0),
            _ => node.data().iter().map(|operand| latest[operand.index()]).max().unwrap_or(0),
        });
    }
    let (mut phase, mut first_in_phase, mut phases) = (0, 1, FxHashMap::default());
    for (&call, number) in calls.iter().zip(1..) {
        if latest[call.index()] >= first_in_phase {
            (phase, first_in_phase) = (phase + 1, number);
        }
        phases.insert(call, phase);
    }
    (phases, phase + 1)
}

/// Each value is computed in the first phase that needs it.
fn assign_values(dag: &Dag, calls: &FxHashMap<Value, usize>, last_phase: usize) -> Vec<usize> {
    let mut phases = vec![UNASSIGNED; dag.nodes().len()];
    dag.outputs.iter().for_each(|output| phases[output.index()] = last_phase);
    for (at, node) in dag.nodes().iter().enumerate().rev() {
        let phase = calls.get(&Value(at as u32)).copied().unwrap_or(phases[at]);
        node.operands().iter().for_each(|at| phases[at.index()] = phases[at.index()].min(phase));
    }
    // A loop's results are taken at once, since no column holds a loop.
    for (value, node) in dag.needed().filter(|(_, node)| matches!(node.op, DagOp::Final(_))) {
        phases[value.index()] = phases[node.args[0].index()];
    }
    phases
}

/// A DAG of the `computed` values, and the columns that it reads the others from.
fn extract(
    old: &Dag,
    computed: &[Value],
    outputs: &[Value],
    column_of: &mut impl FnMut(Value) -> Column,
) -> (Dag, Vec<Column>) {
    let mut dag = Dag::new(old.precision, computed.len(), old.externals.clone());
    let (mut inputs, mut new) = (Vec::new(), FxHashMap::<Value, Value>::default());
    let mut translate = |dag: &mut Dag, new: &mut FxHashMap<Value, Value>, value: Value| {
        *new.entry(value).or_insert_with(|| match old.node(value).op {
            op if op.is_leaf() && !old.varies(value) => dag.leaf(op),
            op => {
                inputs.push(column_of(value));
                dag.receive(op, DagOp::Input(inputs.len() as u32 - 1))
            }
        })
    };
    for &value in computed {
        let node = old.node(value).map(|operand| translate(&mut dag, &mut new, operand));
        new.insert(value, dag.push(node));
    }
    let outputs = outputs.iter().map(|&output| {
        let value = translate(&mut dag, &mut new, output);
        dag.as_a_number(value)
    });
    let outputs = outputs.collect();
    (dag.finish(outputs), inputs)
}
