"""The user's changes: teach, confirm, reject, import and undo."""
