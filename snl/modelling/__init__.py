"""Any game that can be written as functions, and the search that tabulates it."""
