//! Lets one workspace after another use the same renderings, as an editor's files change.

use super::Workspace;
use crate::{Host, Renderer};

impl Workspace<'_> {
    /// No program runs again on what it has been given under the same `keeper`. An empty one is filled, with a `host`
    /// that outlasts this workspace's own.
    pub fn share_renderings<'k>(&mut self, keeper: &mut Option<Renderer<'k>>, host: &'k dyn Host) {
        let keeper = keeper.get_or_insert_with(|| self.renderer.on(host));
        self.renderer = keeper.on(self.host);
    }
}
