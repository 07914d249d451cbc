//! What a Unix file has besides its bytes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::fs::{MetadataExt, fchown};

use xattr::FileExt;

/// Gives a new file the owner, group and mode of `model`, if it then differs from it in nothing but its bytes.
pub fn make_alike(file: &File, model: &File) -> io::Result<bool> {
    let metadata = model.metadata()?;
    if metadata.nlink() > 1 || extended_attributes(file)? != extended_attributes(model)? {
        return Ok(false);
    }
    fchown(file, Some(metadata.uid()), Some(metadata.gid()))?;
    file.set_permissions(metadata.permissions())?;
    Ok(true)
}

fn extended_attributes(file: &File) -> io::Result<BTreeMap<OsString, Option<Vec<u8>>>> {
    match file.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(BTreeMap::new()),
        names => names?
            .map(|name| file.get_xattr(&name).map(|value| (name, value)))
            .collect(),
    }
}
