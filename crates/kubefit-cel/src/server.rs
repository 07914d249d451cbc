use kubefit_api::Releases;

/// The release in question, known only by its answers to "are you among these?". It is asked as late as possible,
/// so that a caller can tell which other releases would have given the same result.
#[derive(Clone, Copy)]
pub struct Server<'a>(pub &'a dyn Fn(Releases) -> bool);

impl Server<'_> {
    pub(crate) fn since(self, minor: u8) -> bool {
        (self.0)(Releases::since(minor))
    }
}
