//! Looks at eight bytes at a time. A byte that passes a test gets its high bit set.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const HIGH_BITS: u64 = ONES << 7;

/// The offset of the first byte from `at` on that is one of `stops`, below `least` or outside ASCII, or of the end.
#[inline(always)]
pub(super) fn find_stop(bytes: &[u8], mut at: usize, stops: [u8; 2], least: u8) -> usize {
    while let Some(word) = bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*word);
        // A borrow may mark further bytes, but only after the first.
        let equals = |stop: u8| (word ^ (ONES * u64::from(stop))).wrapping_sub(ONES);
        let found = (word
            | word.wrapping_sub(ONES * u64::from(least))
            | equals(stops[0])
            | equals(stops[1]))
            & HIGH_BITS;
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while bytes
        .get(at)
        .is_some_and(|byte| (least..0x80).contains(byte) && *byte != stops[0] && *byte != stops[1])
    {
        at += 1;
    }
    at
}

/// Whether all eight are printable ASCII or line feeds.
#[inline(always)]
pub(super) fn are_ordinary(bytes: [u8; 8]) -> bool {
    let word = u64::from_le_bytes(bytes);
    let from = |least: u8, word: u64| word.wrapping_add(ONES * u64::from(0x80 - least));
    let line_feeds = !from(1, word ^ (ONES * u64::from(b'\n')));
    (from(b' ', word) | line_feeds) & !(word | from(0x7F, word)) & HIGH_BITS == HIGH_BITS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_look_at_each_byte() {
        for (byte, filler, at) in (0..=255).flat_map(|byte| {
            (0..11).flat_map(move |at| [b' ', b';', b'~'].map(|filler| (byte, filler, at)))
        }) {
            let mut bytes = [filler; 11];
            bytes[at] = byte;
            let is_stop = matches!(byte, ..b' ' | b':' | b'#' | 0x80..);
            assert_eq!(
                find_stop(&bytes, 0, [b':', b'#'], b' '),
                if is_stop { at } else { 11 },
                "{bytes:?}"
            );
            let is_ordinary = at >= 8 || matches!(byte, b' '..=b'~' | b'\n');
            assert_eq!(
                are_ordinary(*bytes.first_chunk().unwrap()),
                is_ordinary,
                "{bytes:?}"
            );
        }
    }
}
