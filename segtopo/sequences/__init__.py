"""Clustering categorical sequences by the landscapes of their Walsh–Fourier transforms."""
