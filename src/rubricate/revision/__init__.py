"""Two drafts of one essay: how the sentences changed, and what that gained."""
