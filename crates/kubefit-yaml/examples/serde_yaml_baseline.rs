//! Parses a file, or a folder's files, with serde_yaml and does nothing else: the benchmark's peer of last resort.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use serde::Deserialize;

fn main() -> Result<(), Box<dyn Error>> {
    let input = PathBuf::from(env::args_os().nth(1).ok_or("give a file or a folder")?);
    let files = if input.is_dir() {
        fs::read_dir(input)?
            .map(|entry| Ok(entry?.path()))
            .collect::<std::io::Result<_>>()?
    } else {
        vec![input]
    };
    for file in files {
        for document in serde_yaml::Deserializer::from_str(&fs::read_to_string(file)?) {
            std::hint::black_box(serde_yaml::Value::deserialize(document)?);
        }
    }
    Ok(())
}
