"""What bars are on the ground."""
