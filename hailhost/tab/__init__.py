"""One tab: its actor, frames, refs, snapshots, input, settling, dialogs and logs."""
