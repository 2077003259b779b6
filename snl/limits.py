"""Every limit on what snl will solve or play, in one place. docs/mathematics.md explains them."""
