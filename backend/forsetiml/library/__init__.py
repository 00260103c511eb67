"""The Python calls: analyses of a frame, with nothing stored."""
