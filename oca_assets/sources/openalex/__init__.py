"""The OpenAlex snapshot."""
