"""Other renderers, set up to do the same jobs as ours."""
