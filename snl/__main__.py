"""`python -m snl` is the `snl` command."""

from snl.cli import main

raise SystemExit(main())
