"""What a campaign has spent, and whether more work fits into its budget."""
