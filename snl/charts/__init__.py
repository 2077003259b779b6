"""The charts behind `snl.plot`."""
