"""The link to the extension: pending calls, events, and each tab's CDP sessions."""
