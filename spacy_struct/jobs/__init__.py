"""Running a pipeline over files: in one process, in several, or on Ray."""
