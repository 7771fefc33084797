"""What `compare` assumes unless it is told otherwise. The command line imports this, so it imports nothing."""

TOLERANCE = 0.02
FOLDER_TOLERANCE = 0.1
SECONDS = 80
