"""What is said of a batch: its diagnoses, tables, plots and page."""
