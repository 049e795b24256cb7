"""The web page: a thin layer over `Library`. `server.Server` runs it."""
