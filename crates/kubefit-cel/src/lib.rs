//! CEL and RE2 patterns as the Kubernetes API server understands them.
