"""How a board is read. Every form becomes the same tokens, and one grammar gives them meaning.

documents, tables -> tokens -> terms -> grammar (with headings) -> draft -> Board
"""
