//! The steps that start with `@`.

use super::raw::{self, text};

#[derive(Clone, Copy)]
pub enum Modifier {
    /// Also those that only change white space, which no condition can depend on.
    This,
    Reverse,
    Flatten {
        is_deep: bool,
    },
    Join {
        keeps_repeats: bool,
    },
    Keys,
    Values,
    ToString,
    FromString,
    Group,
}

impl Modifier {
    /// `argument` is compact JSON, or empty.
    pub fn named(name: &str, argument: &str) -> Option<Self> {
        let is_set = |option: &str| raw::entries(argument).any(|(name, value)| text(name) == option && value == "true");
        Some(match name {
            "this" | "valid" | "ugly" | "pretty" => Self::This,
            "reverse" => Self::Reverse,
            "flatten" => Self::Flatten { is_deep: is_set("deep") },
            "join" => Self::Join { keeps_repeats: is_set("preserve") },
            "keys" => Self::Keys,
            "values" => Self::Values,
            "tostr" => Self::ToString,
            "fromstr" => Self::FromString,
            "group" => Self::Group,
            _ => return None,
        })
    }

    pub fn apply(self, json: &str) -> Option<String> {
        let (is_list, is_map) = (json.starts_with('['), json.starts_with('{'));
        Some(match self {
            Self::Reverse if is_list => raw::list(raw::items(json).collect::<Vec<_>>().into_iter().rev()),
            Self::Reverse if is_map => raw::map(raw::entries(json).collect::<Vec<_>>().into_iter().rev()),
            Self::Flatten { is_deep } if is_list => raw::list(flattened(json, is_deep)),
            Self::Join { keeps_repeats } if is_list => raw::map(joined(json, keeps_repeats)),
            Self::Keys if is_map => raw::list(raw::entries(json).map(|(name, _)| name)),
            Self::Keys if is_list => raw::list(raw::items(json).map(|_| "null")),
            Self::Keys => "[null]".into(),
            Self::Values if is_list || is_map => raw::list(raw::values(json)),
            Self::Values => raw::list([json]),
            Self::ToString => raw::string(json),
            Self::FromString => raw::compact(&text(json))?,
            Self::Group if is_map => grouped(json),
            Self::Group => return None,
            Self::This | Self::Reverse | Self::Flatten { .. } | Self::Join { .. } => json.into(),
        })
    }
}

fn flattened(list: &str, is_deep: bool) -> Vec<&str> {
    let (mut flat, mut open) = (Vec::new(), vec![raw::items(list)]);
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(item) if item.starts_with('[') && (is_deep || open.len() == 1) => open.push(raw::items(item)),
            Some(item) => flat.push(item),
            None => drop(open.pop()),
        }
    }
    flat
}

/// The members of a list's maps. A repeated name keeps its first place and takes its last value.
fn joined(list: &str, keeps_repeats: bool) -> Vec<(&str, &str)> {
    let mut members: Vec<(&str, &str)> = Vec::new();
    for (name, value) in raw::items(list).flat_map(raw::entries) {
        match members.iter_mut().find(|(earlier, _)| !keeps_repeats && *earlier == name) {
            Some(member) => member.1 = value,
            None => members.push((name, value)),
        }
    }
    members
}

/// A map of lists as a list of maps.
fn grouped(map: &str) -> String {
    let mut rows: Vec<Vec<(&str, &str)>> = Vec::new();
    for (name, column) in raw::entries(map) {
        for (index, value) in raw::items(column).enumerate() {
            rows.resize(rows.len().max(index + 1), Vec::new());
            rows[index].push((name, value));
        }
    }
    raw::list(rows.into_iter().map(raw::map))
}
