"""What every handler works with: its reply, shared services, and checks on what it shows."""
