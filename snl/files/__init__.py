"""Our own formats, which are promises, and writing them safely."""
