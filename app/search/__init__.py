"""Running a query."""
