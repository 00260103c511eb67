"""The review: is there a problem, where, why and what next, from the analyses that apply."""
