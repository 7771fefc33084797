"""The commands' options. Each imports its work only when it runs, so that the program starts quickly."""
