//! Between a file's bytes and its text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use kubefit::File;
use kubefit_yaml::MAX_FILE_BYTES;

use crate::{Failure, Host};

/// A text's bytes, as they are saved.
#[derive(Clone, PartialEq, Eq)]
pub struct Saved(pub Vec<u8>);

impl Saved {
    pub fn read(host: &dyn Host, path: &str) -> Result<Self, Failure> {
        host.read_file(path, MAX_FILE_BYTES)
            .map(Self)
            .map_err(|error| Failure::of_file("read", path, &error))
    }

    /// As kubectl reads text: UTF-8 unless a byte order mark says UTF-16, less the mark, with invalid bytes replaced.
    pub fn text(&self) -> Cow<'_, str> {
        UTF_8.decode(&self.0).0
    }

    /// A new text, in the same encoding and with the same byte order mark. Fails if reading has lost bytes.
    pub fn changed_to(&self, new: &File) -> Result<Self, Failure> {
        let (old, encoding, has_lost_bytes) = UTF_8.decode(&self.0);
        if has_lost_bytes {
            let sound = old
                .lines()
                .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
            return Err(Failure(format!(
                "{}:{}: this line is not valid {}, and fixing would damage it, so no file was changed: save the file as UTF-8",
                new.name,
                sound.count() + 1,
                encoding.name()
            )));
        }
        let mark_length = Encoding::for_bom(&self.0).map_or(0, |(_, length)| length);
        let mut bytes = self.0[..mark_length].to_vec();
        if encoding == UTF_8 {
            bytes.extend(new.text.bytes());
        } else {
            let unit_bytes = if encoding == UTF_16BE {
                u16::to_be_bytes
            } else {
                u16::to_le_bytes
            };
            bytes.extend(new.text.encode_utf16().flat_map(unit_bytes));
        }
        Ok(Self(bytes))
    }
}
