"""The demo: three problems, six teams, and sources that really go through the queue."""
