//! Numbers and spelling suggestions for messages.

use super::quoting::{LONGEST_NAME, quoted};

/// How many names are compared closely. Doing so for thousands would be slow.
const SHORTLIST: usize = 100;

/// A number as people write it: `1,000,000` or `0.001`.
pub(crate) fn grouped(number: f64) -> String {
    let digits = number.abs().to_string();
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let mut text = String::from(if number < 0.0 { "-" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn similar<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let mut shortlist: Vec<_> = candidates
        .into_iter()
        .map(|candidate| (unshared(name, candidate), candidate))
        .collect();
    if shortlist.len() > SHORTLIST {
        shortlist.select_nth_unstable(SHORTLIST);
        shortlist.truncate(SHORTLIST);
    }
    let name = name.to_lowercase();
    let allowed = (name.len() / 3).clamp(1, 3);
    let edit_distance = |candidate: &str| {
        let candidate = (candidate.len() <= LONGEST_NAME).then(|| candidate.to_lowercase())?;
        let close = name.len().abs_diff(candidate.len()) <= allowed;
        let distance = close
            .then(|| strsim::osa_distance(&name, &candidate))
            .filter(|&distance| distance <= allowed);
        let overlaps = |long: &str, short: &str| {
            short.len() >= 4 && (long.starts_with(short) || long.ends_with(short))
        };
        distance.or_else(|| {
            (overlaps(&name, &candidate) || overlaps(&candidate, &name)).then_some(allowed + 1)
        })
    };
    shortlist
        .into_iter()
        .filter_map(|(_, candidate)| Some((edit_distance(candidate)?, candidate)))
        .min()
        .map(|(_, best)| best)
}

/// A quick guess at how far apart two names are: the bytes left once their common start and end are
/// taken away.
fn unshared(a: &str, b: &str) -> usize {
    let is_same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
    let start = a.bytes().zip(b.bytes()).take_while(is_same).count();
    let end = a
        .bytes()
        .rev()
        .zip(b.bytes().rev())
        .take_while(is_same)
        .count();
    a.len().max(b.len()) - (start + end).min(a.len().min(b.len()))
}

/// Help for a quoted name that is not among `known`: the likeliest one, or else the first few.
pub(crate) fn suggest<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Option<String> {
    const LISTED: usize = 8;
    if let Some(likely) = similar(name, known.clone()) {
        return Some(format!("did you mean {}?", quoted(likely)));
    }
    let mut names: Vec<String> = known.take(LISTED + 1).map(quoted).collect();
    if let Some(extra) = names.get_mut(LISTED) {
        *extra = "...".into();
    }
    (!names.is_empty()).then(|| format!("choose from {}", names.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_in_threes() {
        assert_eq!(
            [1e7, -1000.0, 100.0, 0.0001].map(grouped),
            ["10,000,000", "-1,000", "100", "0.0001"]
        );
    }

    #[test]
    fn the_right_name_is_found_among_thousands() {
        let known: Vec<String> = (0..5_000).map(|index| format!("spark_{index}")).collect();
        assert_eq!(
            similar("sprak_4321", known.iter().map(String::as_str)),
            Some("spark_4321")
        );
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        let known = ["hit", "spark", "lifetime"];
        let likely = ["hti", "SPARK", "life", "rocket"].map(|name| similar(name, known));
        assert_eq!(likely, [Some("hit"), Some("spark"), Some("lifetime"), None]);
    }
}
