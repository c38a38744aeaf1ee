//! Orders a graph and finds its loops, in linear time and without recursion.

/// For each node, the nodes that it leads to, each with what to blame for that.
pub(super) type Graph<E> = [Vec<(usize, E)>];

/// Sorts the nodes topologically: each comes after all that it leads to, except by a loop.
///
/// `on_loop` is called for each edge that closes a loop, with the loop's nodes in order. With each
/// is how many of its edges have been taken, of which the last is the loop's.
pub(super) fn order<E>(graph: &Graph<E>, mut on_loop: impl FnMut(&[(usize, usize)])) -> Vec<usize> {
    #[derive(Clone, Copy)]
    enum VisitState {
        New,
        OnPath(usize),
        Done,
    }
    let mut states = vec![VisitState::New; graph.len()];
    let mut path = Vec::new();
    let mut ordered = Vec::new();
    for start in 0..graph.len() {
        if matches!(states[start], VisitState::New) {
            states[start] = VisitState::OnPath(0);
            path.push((start, 0));
        }
        while let Some((node, taken)) = path.last_mut() {
            let Some(&(next, _)) = graph[*node].get(*taken) else {
                states[*node] = VisitState::Done;
                ordered.push(*node);
                path.pop();
                continue;
            };
            *taken += 1;
            match states[next] {
                VisitState::New => {
                    states[next] = VisitState::OnPath(path.len());
                    path.push((next, 0));
                }
                VisitState::OnPath(depth) => on_loop(&path[depth..]),
                VisitState::Done => {}
            }
        }
    }
    ordered
}

/// A path as `a -> b -> c`, with the middle of a long one left out.
pub(super) fn describe<T: Copy>(path: &[T], name: impl Fn(T) -> String) -> String {
    const ENDS: usize = 5;
    let named = |part: &[T]| {
        part.iter()
            .map(|&step| name(step))
            .collect::<Vec<_>>()
            .join(" -> ")
    };
    match path.len().checked_sub(2 * ENDS) {
        Some(hidden @ 2..) => {
            format!(
                "{} -> ({hidden} more) -> {}",
                named(&path[..ENDS]),
                named(&path[ENDS + hidden..])
            )
        }
        _ => named(path),
    }
}
