"""A teacher's week: handing out notebooks, running them, and marking them."""
