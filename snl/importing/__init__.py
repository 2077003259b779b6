"""Other people's files, which are guesswork. Each is read rightly, or refused with the cause."""
