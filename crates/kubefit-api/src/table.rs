//! Reads `generated/structs.txt`, which as Rust statics would be half as large again in the gzipped wasm module.
//!
//! The compiler finds where each struct starts. Its few lines are read when it is first used, so nothing is read at
//! start-up. A test reads them all, which is why a line that makes no sense may panic.
//!
//! ```text
//! = core.v1.Pod 5-        A label, by which structs are sorted, and the releases of fields that name none.
//! spec Object:PodSpec     A name and a type. A label may leave out the package if it is the same.
//! tags List:Str 9-12,20- required=9-12 gate=Tags
//!   20- merge set         How the field above merges in these releases, unless it merges plainly.
//! ```
//!
//! | Word | [`Merging`] |
//! | --- | --- |
//! | `replace`, `merge`, `merge=KEY` | `patch` |
//! | `retainKeys` | `retains_keys` |
//! | `set`, `keys=KEY,KEY:DEFAULT` | `list` |
//! | `atomic` | `is_atomic` |

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::sync::OnceLock;

use crate::generated::STRUCT_COUNT;
use crate::{
    Field, Layout, ListKey, ListType, Merging, PatchStrategy, Release, Releases, Type, gate,
};

static TEXT: &str = include_str!("generated/structs.txt");

static STRUCTS: [Struct; STRUCT_COUNT] = {
    let mut structs = [const {
        Struct {
            start: 0,
            layout: OnceLock::new(),
        }
    }; STRUCT_COUNT];
    let (mut rest, mut count) = (TEXT.as_bytes(), 0);
    while let [_, tail @ ..] = rest {
        if let [b'\n', b'=', b' ', label @ ..] = rest {
            structs[count].start = TEXT.len() - label.len();
            count += 1;
        }
        rest = tail;
    }
    assert!(count == STRUCT_COUNT);
    structs
};

/// A map with fixed keys, which dereferences to its [`Layout`].
pub struct Struct {
    /// Where its label is in the text.
    start: usize,
    layout: OnceLock<Layout>,
}

impl Deref for Struct {
    type Target = Layout;

    #[inline]
    fn deref(&self) -> &Layout {
        self.layout
            .get_or_init(|| read_layout(&TEXT[self.start..]).expect("the table is well-formed"))
    }
}

/// Only the name, because a struct can contain itself.
impl fmt::Debug for Struct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The struct with this label. It is `const` so that kinds point to theirs from the start.
pub(crate) const fn labelled(label: &str) -> &'static Struct {
    let (mut low, mut high) = (0, STRUCT_COUNT);
    while low < high {
        let middle = (low + high) / 2;
        match compare_label(STRUCTS[middle].start, label.as_bytes()) {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return &STRUCTS[middle],
            Ordering::Greater => high = middle,
        }
    }
    panic!("no struct has this label")
}

const fn compare_label(start: usize, label: &[u8]) -> Ordering {
    let (text, mut index) = (TEXT.as_bytes(), 0);
    while index < label.len() && text[start + index] == label[index] {
        index += 1;
    }
    match text[start + index] {
        b' ' if index == label.len() => Ordering::Equal,
        byte if index < label.len() && byte < label[index] => Ordering::Less,
        _ => Ordering::Greater,
    }
}

fn read_layout(text: &'static str) -> Option<Layout> {
    let mut lines = text.lines().take_while(|line| !line.is_empty());
    let (label, releases) = lines.next()?.split_once(' ')?;
    let ((package, name), present) = (label.rsplit_once('.')?, read_releases(releases)?);
    let mut fields = Vec::<Field>::new();
    for line in lines {
        match line.strip_prefix("  ") {
            Some(words) => fields.last_mut()?.mergings.push(read_merging(words)?),
            None => fields.push(read_field(line, package, present)?),
        }
    }
    Some(Layout::new(name, fields.leak()))
}

fn read_field(line: &'static str, package: &str, present: Releases) -> Option<Field> {
    let mut words = line.split(' ');
    let (name, value) = (words.next()?, read_type(words.next()?, package)?);
    let mut field = Field {
        name,
        value,
        present,
        required: Releases::NONE,
        gate: None,
        mergings: Vec::new(),
    };
    for word in words {
        match word.split_once('=') {
            None => field.present = read_releases(word)?,
            Some(("required", releases)) => field.required = read_releases(releases)?,
            Some(("gate", name)) => field.gate = Some(gate(name)?),
            _ => return None,
        }
    }
    Some(field)
}

fn read_merging(line: &'static str) -> Option<Merging> {
    let mut words = line.split(' ');
    let mut merging = Merging::plain(read_releases(words.next()?)?);
    for word in words {
        match word.split_once('=').unwrap_or((word, "")) {
            ("replace", "") => merging.patch = PatchStrategy::Replace,
            ("merge", "") => merging.patch = PatchStrategy::MergeValues,
            ("merge", key) => merging.patch = PatchStrategy::MergeByKey(key),
            ("retainKeys", "") => merging.retains_keys = true,
            ("set", "") => merging.list = ListType::Set,
            ("keys", keys) => {
                merging.list = ListType::Map(Vec::from_iter(keys.split(',').map(read_key)).leak());
            }
            ("atomic", "") => merging.is_atomic = true,
            _ => return None,
        }
    }
    Some(merging)
}

fn read_key(word: &'static str) -> ListKey {
    let (name, default) = word.split_once(':').unzip();
    ListKey {
        name: name.unwrap_or(word),
        default,
    }
}

fn read_type(word: &str, package: &str) -> Option<Type> {
    let (variant, inner) = word.split_once(':').unwrap_or((word, ""));
    let member = || Some(&*Box::leak(Box::new(read_type(inner, package)?)));
    let object = || {
        if inner.contains('.') {
            labelled(inner)
        } else {
            labelled(&[package, ".", inner].concat())
        }
    };
    Some(match variant {
        "Str" => Type::Str,
        "Object" => Type::Object(object()),
        "List" => Type::List(member()?),
        "Map" => Type::Map(member()?),
        "Bool" => Type::Bool,
        "Int32" => Type::Int32,
        "Int64" => Type::Int64,
        "Float" => Type::Float,
        "Bytes" => Type::Bytes,
        "IntOrString" => Type::IntOrString,
        "Quantity" => Type::Quantity,
        "Time" => Type::Time,
        "MicroTime" => Type::MicroTime,
        "Any" => Type::Any,
        "AnyMap" => Type::AnyMap,
        "ObjectOrBool" => Type::ObjectOrBool(object()),
        "ObjectOrList" => Type::ObjectOrList(object()),
        "ObjectOrStrings" => Type::ObjectOrStrings(object()),
        _ => return None,
    })
}

fn read_releases(word: &str) -> Option<Releases> {
    word.split(',').try_fold(Releases::NONE, |all, range| {
        let (first, last) = range.split_once('-')?;
        let last = if last.is_empty() {
            Release::NEWEST.minor()
        } else {
            last.parse().ok()?
        };
        Some(all | Releases::between(first.parse().ok()?, last))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_read() {
        let fields = STRUCTS.iter().flat_map(|known| known.fields);
        assert_eq!(
            fields.map(|field| 1 + field.mergings.len()).sum::<usize>(),
            TEXT.lines()
                .filter(|line| !line.is_empty() && !line.starts_with(['#', '=']))
                .count()
        );
    }

    #[test]
    fn every_struct_is_found_by_its_label() {
        for known in &STRUCTS {
            assert_eq!(
                labelled(TEXT[known.start..].split(' ').next().unwrap()).start,
                known.start
            );
        }
    }

    #[test]
    fn reads_every_part_of_a_line() {
        let field = read_field(
            "pods Map:List:Object:Pod 9-12,20- required=9-10 gate=DryRun",
            "core.v1",
            Releases::ALL,
        )
        .unwrap();
        assert_eq!(
            (field.name, &*format!("{:?}", field.value)),
            ("pods", "Map(List(Object(Pod)))")
        );
        assert_eq!(
            field.present,
            Releases::between(9, 12) | Releases::since(20)
        );
        assert_eq!(field.required, Releases::between(9, 10));
        assert_eq!(field.gate.unwrap().name, "DryRun");
    }
}
