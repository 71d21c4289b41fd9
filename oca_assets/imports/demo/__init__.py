"""A synthetic institution, and stand-ins for the services that imports talk to."""
