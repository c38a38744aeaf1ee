//! Paths as sources see them: text with `/` between folders, on every system.

/// `path` as written in the file `holder`, made relative to the source's root.
pub(crate) fn beside(holder: &str, path: &str) -> String {
    if path.is_empty() || is_absolute(path) {
        tidy(path)
    } else {
        tidy(&format!("{}{path}", split(holder).0))
    }
}

/// The folder, with its last `/`, and the file's name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub(crate) fn is_absolute(path: &str) -> bool {
    matches!(
        path.as_bytes(),
        [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]
    )
}

/// Turns `\` into `/`, and removes each `.` and every `..` that can be.
pub(crate) fn tidy(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            ("..", Some(&last)) if last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!(
        "{}{}",
        if path.starts_with(['/', '\\']) {
            "/"
        } else {
            ""
        },
        parts.join("/")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_joined_and_tidied() {
        assert_eq!(beside("a/b/fx.ron", "..\\c/./d.png"), "a/c/d.png");
        assert_eq!(beside("fx.ron", "../../d.png"), "../../d.png");
        assert_eq!(beside("a/fx.ron", "/d.png"), "/d.png");
        assert_eq!(beside("a/fx.ron", "C:\\d.png"), "C:/d.png");
    }
}
