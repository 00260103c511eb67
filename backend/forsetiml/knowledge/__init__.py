"""The knowledge graph, its two stores and the recommender."""
