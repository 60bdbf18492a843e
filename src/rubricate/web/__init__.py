"""The web app and the HTTP API: thin, over the workspace."""
