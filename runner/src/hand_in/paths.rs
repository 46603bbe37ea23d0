//! Paths among a hand-in's files. They have `/` between folders, and a folder's path is empty or ends in `/`.

use gnumber_protocol::{quoted, steers_text, text};

use super::problem::{Kind, Problem};

const MOST_NAME_BYTES: usize = 255;
const MOST_PATH_BYTES: usize = 1000;

pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

pub(crate) fn name_of(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The file's name without its ending.
pub(crate) fn stem_of(path: &str) -> &str {
    let name = name_of(path);
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// In lower case, and without the dot.
pub(crate) fn ending_of(path: &str) -> String {
    name_of(path)[stem_of(path).len()..].trim_start_matches('.').to_lowercase()
}

/// Whether it is hidden, or something that a tool fetched or made, and so is not her own code.
pub(crate) fn is_set_aside(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.') || matches!(part, "node_modules" | "obj" | "CMakeFiles"))
}

/// Whether it is named like a test, or lies in a folder that is.
pub(crate) fn is_test(path: &str) -> bool {
    const ENDS: [&str; 6] = ["_test", "_tests", ".test", ".tests", "Test", "Tests"];
    let mut names = folder_of(path).split('/').chain([stem_of(path)]);
    names.any(|name| {
        matches!(name, "test" | "tests") || name.starts_with("test_") || ENDS.iter().any(|end| name.ends_with(end))
    })
}

/// The whole path, since two of them may differ only at their ends. It is safe to print in a terminal.
pub(crate) fn quoted_path(path: &str) -> String {
    format!("\"{}\"", path.replace(steers_text, "\u{fffd}"))
}

/// `name` as a path that stays in its folder on every system. Some Windows tools write `\` between folders.
pub(super) fn enclosed(name: &str) -> Result<String, Problem> {
    let parts = Vec::from_iter(name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")));
    let is_absolute = name.starts_with(['/', '\\']) && !parts.is_empty();
    if is_absolute || parts.iter().any(|part| leads_out(part)) {
        return Err(Problem::new(
            Kind::BadArchive,
            text!(
                "The name {name} leads outside the bot's folder. Zip the folder itself, from just above it.",
                name = quoted(name)
            ),
        ));
    }
    if name.len() > MOST_PATH_BYTES || parts.iter().any(|part| part.len() > MOST_NAME_BYTES) || name.contains('\0') {
        return Err(Problem::new(
            Kind::BadArchive,
            text!("The name {name} is too long for a file, or damaged. Rename the file.", name = quoted(name)),
        ));
    }
    let slash = if name.ends_with(['/', '\\']) && !parts.is_empty() { "/" } else { "" };
    Ok(parts.join("/") + slash)
}

/// Windows takes `.. ` for `..`, and `C:` for a drive.
fn leads_out(part: &str) -> bool {
    part.trim_matches(['.', ' ']).is_empty() || part.as_bytes().get(1) == Some(&b':')
}

/// The innermost folder that holds both paths.
pub(crate) fn shared_folder<'a>(one: &'a str, other: &str) -> &'a str {
    let mut folder = folder_of(one);
    while !other.starts_with(folder) {
        folder = folder_of(folder.trim_end_matches('/'));
    }
    folder
}
