//! Services, and what routes traffic to them or keeps it away.

pub(super) mod allocation;
pub(super) mod endpoints;
pub(super) mod ingress;
pub(super) mod policy;
pub(super) mod service;
pub(super) mod service_ports;
