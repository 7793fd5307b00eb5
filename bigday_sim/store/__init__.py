"""What is kept on disk: the run folder, its formats, and exports."""
