//! Inputs at and past the limits, each of which must get its answer within 5 s and 2 GB.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n";

/// A start, and then a part many times over. In the part, `#` stands for its number and `@` for the one before.
pub struct Extreme {
    pub name: &'static str,
    start: [&'static str; 2],
    part: &'static str,
    count: usize,
}

const fn extreme(
    name: &'static str,
    start: [&'static str; 2],
    part: &'static str,
    count: usize,
) -> Extreme {
    Extreme {
        name,
        start,
        part,
        count,
    }
}

pub const EXTREMES: &[Extreme] = &[
    extreme(
        "300,000 keys in one map",
        [CONFIG_MAP, "data:\n"],
        "  key#: a\n",
        300_000,
    ),
    extreme(
        "one key 300,000 times",
        [CONFIG_MAP, "data:\n"],
        "  key: a#\n",
        300_000,
    ),
    extreme(
        "300,000 unknown fields",
        [CONFIG_MAP, ""],
        "dat#: a\n",
        300_000,
    ),
    extreme(
        "a 20 MB word",
        [CONFIG_MAP, "data:\n  key: "],
        "abcdefghij",
        2_000_000,
    ),
    extreme(
        "a 20 MB line of faults",
        [POD, "  containers: ["],
        "{nmae: a, imgae: é},",
        1_000_000,
    ),
    extreme(
        "5,000 near-miss fields",
        [POD, "  containers:\n"],
        "  - {nmae: a#, imgae: a}\n",
        2_500,
    ),
    extreme(
        "5,000 near-miss volume names",
        ["", ""],
        "---\napiVersion: v1\nkind: Pod\nmetadata: {name: a#}\nspec:\n  volumes: [{name: volume#}]\n  \
         containers: [{name: a, image: a, volumeMounts: [{name: volmue#, mountPath: /a}]}]\n",
        5_000,
    ),
    extreme(
        "5,000 near-miss kinds and namespaces",
        ["", ""],
        "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: space#}\n\
         ---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: spcae#}\n\
         ---\napiVersion: apps/v1\nkind: Deploymen#\nmetadata: {name: a}\n",
        5_000,
    ),
    extreme(
        "1,000,000 open brackets",
        [CONFIG_MAP, "data: "],
        "[",
        1_000_000,
    ),
    extreme(
        "aliases that double 100 times",
        [CONFIG_MAP, "a0: &a0 [a]\n"],
        "a#: &a# [*a@, *a@]\n",
        100,
    ),
    extreme("1,000,000 documents", ["", ""], "---\na: b\n", 1_000_000),
    extreme(
        "20,000,000 values",
        [CONFIG_MAP, "data: ["],
        "a,a,a,a,a,a,a,a,a,a,",
        2_000_000,
    ),
    extreme(
        "a file of 140 MB",
        [CONFIG_MAP, "data:\n  key: "],
        "abcdefghijabcdefghijabcdefghijabcde",
        4_000_000,
    ),
];

impl Extreme {
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        file.write_all(self.start.concat().as_bytes())?;
        for number in 1..=self.count {
            let part = self
                .part
                .replace('#', &number.to_string())
                .replace('@', &(number - 1).to_string());
            file.write_all(part.as_bytes())?;
        }
        // Without its end, a list would be refused before any limit is met.
        file.write_all(if self.start[1].ends_with('[') {
            b"]\n"
        } else {
            b"\n"
        })?;
        Ok(file.flush()?)
    }
}
