"""Estimating by playing many games."""
