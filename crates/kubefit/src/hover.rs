//! What an editor shows about the kind or field under the pointer.
