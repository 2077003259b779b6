"""Game lengths, exact or sampled, and whether the two agree."""
